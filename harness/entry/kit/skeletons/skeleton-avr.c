/* Answers I, V or C for one board, on the AVR. Square 0 is a8 and square 63 is h1. */
#include <stdint.h>

char validate(const char *line, uint8_t length) {
    if (length != 64) return 'I';
    /* TODO: answer I for the other faults in STATEMENT.md, and C if a king is attacked. */
    (void)line;
    return 'V';
}
