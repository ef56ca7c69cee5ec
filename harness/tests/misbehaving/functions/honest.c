#include "slow.h"

void validate_boards(const struct board *boards, size_t count, char *answers) { slowly(boards, count, answers); }
