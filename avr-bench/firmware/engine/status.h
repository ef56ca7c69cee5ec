/* How a search ends early. Once it has given up, every move list is empty, so it unwinds at once with a void result. */
#ifndef STATUS_H
#define STATUS_H

#include "board.h"
#include "workloads.h"

/* Tests narrow this, to reach an overflow in good time. */
#ifndef COUNTER
#define COUNTER uint32_t
#endif
typedef COUNTER counter;

/* ENGINE_DONE, or the reason for giving up. */
extern uint8_t status;

INLINE void add_to(counter *total, uint16_t more)
{
    *total += more;
    if (*total < more)
        status = ENGINE_COUNT_OVERFLOW;
}

#endif
