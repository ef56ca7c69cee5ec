/* What a position is worth to the side to move, in centipawns. */
#ifndef EVALUATE_H
#define EVALUATE_H

#include "position.h"

/* It takes no account of a check. It also draws the attack map, and sets `now->positional` and the two below. */
int16_t evaluate(summary *now);

/* The most points that one capture would win: for the other side, and for the side to move. */
extern uint8_t greatest_threat, greatest_gain;

/* A guess at `evaluate` at a fiftieth of its cost. */
int16_t estimate(const summary *now);

/* Whether passed pawns and drawn endings make that guess worthless. */
INLINE bool is_late_ending(const summary *now)
{
    return now->phase <= 6 || !white.pawn_count || !black.pawn_count;
}

/* The sixteenths of its lead that a side can expect to keep in a late ending. */
uint8_t winning_share(const summary *now, const army *ahead, const army *behind);

#endif
