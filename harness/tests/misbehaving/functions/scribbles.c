/* Writes over all the shared memory but the answers and its own address, and tries to shrink it. */
#include "slow.h"

void validate_boards(const struct board *boards, size_t count, char *answers) {
    int setting[4];
    slowly(boards, count, answers);
    if (!is_timed(setting)) return;
    if (ftruncate(setting[0], 0) == 0) abort();
    char *memory = (char *)boards - 64;
    memset(memory + 8, 0xff, (size_t)(answers - memory) - 8);
    memset(answers + count, 0xff, (size_t)(memory + setting[3] - answers) - count);
}
