/* Answers I, V or C for each board. Square 0 is a8 and square 63 is h1. */
#include "boardjudge.h"

static char verdict(const char *line, size_t length) {
    if (length != 64) return 'I';
    /* TODO: answer I for the other faults in STATEMENT.md, and C if a king is attacked. */
    (void)line;
    return 'V';
}

void validate_boards(const struct board *boards, size_t count, char *answers) {
    for (size_t i = 0; i < count; i++) answers[i] = verdict(boards[i].line, boards[i].length);
}
