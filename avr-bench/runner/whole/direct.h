/* Runs the common instructions without simavr, which decodes each one every time that it meets it.

   Whatever touches a peripheral, or might be a fault, is left for guard.c and simavr. A test runs random programs and
   the chess player both ways, and requires the same results at the same cycles. */
#ifndef DIRECT_H
#define DIRECT_H

#include "../machine.h"

void direct_begin(const struct machine *machine);

/* Runs up to the cycle `until`, or to an instruction that it must leave. Returns whether it ran any. While an interrupt
   is waiting, it runs only as long as interrupts are off. */
int direct_run(struct machine *machine, uint64_t until, int is_interrupt_waiting);

#endif
