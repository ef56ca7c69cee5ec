/* Spins. */
#include "common.h"

int main(void) {
    begin();
    for (volatile unsigned long turns = 0;; turns++) continue;
}
