/* What a position is worth to the side to move, in centipawns, without a search. */
#ifndef EVALUATE_H
#define EVALUATE_H

#include "position.h"

/* A score that lies far outside the two bounds is only a rough one. */
int16_t evaluate(int16_t alpha, int16_t beta);

/* The score between the middlegame's and the endgame's that suits the officers on the board. */
int16_t blend(pair both);

#ifdef TUNING
/* `evaluate` adds 1 for each use of a term by the side to move, and takes 1 away for each use by the other. */
extern int term_uses[WEIGHT_COUNT];
#endif

#endif
