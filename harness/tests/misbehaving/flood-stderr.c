/* Answers, then writes 256 MB to standard error. */
#include "common.h"

int main(void) {
    begin();
    answer(count_boards(), 'V');
    flood(stderr, 256);
}
