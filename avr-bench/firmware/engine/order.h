/* Ways to bring the most promising moves to the front of a list. None of them adds or drops a move. */
#ifndef ORDER_H
#define ORDER_H

#include "play.h"

/* Moves the checks to the front, and returns their end. */
move *checks_first(move *first, move *end);

/* Moves `wanted` to the front, if the list has it. */
void this_first(move *first, move *end, move wanted);

/* Moves the capture of the most valuable man to the front, and returns whether there is a capture. */
bool best_capture_first(move *first, move *end);

#endif
