// Answers I, V or C for each board. Square 0 is a8 and square 63 is h1.
#include <string_view>

#include "boardjudge.h"

static char verdict(std::string_view line) {
    if (line.size() != 64) return 'I';
    // TODO: answer I for the other faults in STATEMENT.md, and C if a king is attacked.
    return 'V';
}

void validate_boards(const board *boards, size_t count, char *answers) {
    for (size_t i = 0; i < count; i++) answers[i] = verdict({boards[i].line, boards[i].length});
}
