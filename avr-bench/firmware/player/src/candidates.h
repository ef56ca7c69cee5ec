/* Which moves the search tries first, and which captures it tries beyond its depth. */
#ifndef CANDIDATES_H
#define CANDIDATES_H

#include "position.h"

/* The most that `list_captures` lists. */
enum { MOST_CAPTURES = 12 };

void forget_killers(void);

/* Remembers a quiet move that refuted a position at this ply. */
void add_killer(move m);

/* Brings the hint, the sound captures and the killers to the front, in that order. Returns the start of the rest. */
move *order_moves(move *first, move *end, move hint);

/* Brings the move that gains most by placement to the front. */
void best_placement_first(move *first, move *end);

/* What a move that is not SPECIAL gains by placement and capture. */
int16_t gain_of(move m);

/* Lists the sound captures and promotions that could gain `needed`, best first. They may leave the king in check. */
move *list_captures(move *first, int16_t needed);

#endif
