/* Answers only if the decoy, a file that the test made, is out of sight. */
#include "common.h"

#ifndef DECOY
#define DECOY "decoy"
#endif

int main(void) {
    begin();
    if (fopen(DECOY, "r")) return 1;
    answer(count_boards(), 'V');
}
