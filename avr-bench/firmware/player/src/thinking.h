/* A search under a clock, which input can cut short. */
#ifndef THINKING_H
#define THINKING_H

#include "search.h"

#define UNLIMITED UINT32_MAX

typedef struct {
    uint32_t milliseconds;
    uint32_t nodes;
    int8_t depth;
    uint8_t choices; /* how many of the listed moves to choose among */
    uint8_t variety; /* as for `think` */
    bool reports;    /* whether to print UCI's "info" lines */
} limits;

/* The moves must have been listed. It leaves its result in `found`.
 * Any line of input but "isready" ends it, and is left for the caller to read. */
void think_within(const limits *given);

/* Returns once a line other than "isready" has begun to arrive. */
void wait_for_command(void);

#endif
