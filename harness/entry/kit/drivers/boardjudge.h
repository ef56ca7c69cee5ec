/* What a function entry in C or C++ defines. The judge supplies main. */
#ifndef BOARDJUDGE_H
#define BOARDJUDGE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One line, without its ending. A NUL follows it, and at least 64 bytes from its start can be read. */
struct board {
    const char *line;
    size_t length;
};

/* Sets answers[i] to 'I', 'V' or 'C' for each of the boards. */
void validate_boards(const struct board *boards, size_t count, char *answers);

#ifdef __cplusplus
}
#endif

#endif
