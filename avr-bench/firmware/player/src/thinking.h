/* A search under a clock, which input can cut short. */
#ifndef THINKING_H
#define THINKING_H

#include "search.h"

#define UNLIMITED UINT32_MAX

typedef struct {
    uint32_t milliseconds;
    uint32_t nodes;
    int8_t depth;
    bool reports; /* whether to print UCI's "info" lines */
} limits;

/* Leaves its result in `found`. Any line of input but "isready" ends it, and is left for the caller to read. */
void think_within(const limits *given);

/* Returns once a line other than "isready" has begun to arrive. */
void wait_for_command(void);

#endif
