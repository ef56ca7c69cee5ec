/* Runs whole firmware, with its timers, interrupts and sleep, and checks its use of memory before simavr sees it. */
#ifndef GUARD_H
#define GUARD_H

#include "../machine.h"

struct progress {
    uint64_t until;        /* the cycle at which to pause; a peripheral may bring it forward */
    uint64_t slept;        /* the cycles spent asleep */
    uint32_t static_bytes; /* the RAM that start-up filled before its first call */
    int has_called;
    int holds_interrupts;  /* after they are enabled, one more instruction runs first */
    int is_asleep;
    unsigned start_up;     /* the cycles that its clocks need to start after this sleep */
};

/* Disconnects simavr's peripherals, and marks the first `static_bytes` of RAM as taken. */
void guard_begin(struct machine *machine, uint32_t ram_start, uint32_t static_bytes);

/* After a fault, the program counter is at the instruction to blame. */
enum fault guard_run(struct machine *machine, struct progress *progress);

#endif
