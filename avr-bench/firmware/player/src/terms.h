/* The evaluation lists the terms that apply to a side, and then adds up their weights in one loop.
 * That takes far less flash than an addition in each place. */
#ifndef TERMS_H
#define TERMS_H

#include "weights.h"

/* Room for the longest list of terms, which is that of ten bishops and five other officers, or of eight passed pawns.
 * Between evaluations, others may borrow it. */
enum { SCRATCH_SIZE = 40 };
extern uint8_t scratch[SCRATCH_SIZE];

/* The sum of the terms from `scratch` to `end`. The tuner has its own, which notes whose they are. */
pair total_of(const army *side, const uint8_t *end);

#endif
