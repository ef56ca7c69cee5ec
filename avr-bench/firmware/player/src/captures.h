/* The moves of the quiescence search. */
#ifndef CAPTURES_H
#define CAPTURES_H

#include "position.h"

enum { MOST_CAPTURES = 6 };

/* Lists the best legal captures and promotions that lose nothing and may gain `needed` centipawns, and counts them.
 * Only the cheapest piece that can make each capture is tried. The side to move must not be in check.
 * It is quicker, and judges exchanges better, if the attack map is that of this position. */
uint8_t list_captures(move *first, int16_t needed, bool has_map);

#endif
