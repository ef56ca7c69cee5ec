/* Answers half of the boards, then crashes. */
#include "common.h"

int main(void) {
    begin();
    answer(count_boards() / 2, 'V');
    fputs("giving up half way\n", stderr);
    abort();
}
