/* An entry that does a set amount of work, for the tie experiment: STEPS multiplications, each waiting for the last. */
#include <stdint.h>
#include <stdio.h>

#ifndef STEPS
#define STEPS 1
#endif

int main(void) {
    uint64_t state = 1;
    for (uint64_t step = 0; step < STEPS; step++) state = (state ^ state >> 29) * 0x9e3779b97f4a7c15u + step;
    for (int byte; (byte = getchar()) != EOF;)
        if (byte == '\n') puts(state ? "V" : "I");
    return 0;
}
