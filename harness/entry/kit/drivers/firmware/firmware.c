/* Makes a function entry of AVR firmware in C or C++, so that it can be checked and timed on the host. */
#include <stdint.h>
#include <string.h>

#include "boardjudge.h"

#ifdef __cplusplus
/* The firmware may have declared it with either linkage. */
extern "C" char c_validate(const char *line, uint8_t length) __asm__("validate") __attribute__((weak));
char validate(const char *line, uint8_t length) __attribute__((weak));
#define VALIDATE (c_validate ? c_validate : validate)
#else
char validate(const char *line, uint8_t length);
#define VALIDATE validate
#endif

void validate_boards(const struct board *boards, size_t count, char *answers) {
    for (size_t at = 0; at < count; at++) {
        if (boards[at].length <= UINT8_MAX) {
            answers[at] = VALIDATE(boards[at].line, (uint8_t)boards[at].length);
        } else {
            /* As on the chip, a long line is cut. */
            char line[UINT8_MAX + 1] = {0};
            memcpy(line, boards[at].line, UINT8_MAX);
            answers[at] = VALIDATE(line, UINT8_MAX);
        }
    }
}
