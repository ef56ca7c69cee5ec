/* Describes moves to the sketch. */
#ifndef HOOKS_H
#define HOOKS_H

#include "game.h"

/* Calls a hook with a move that is legal in the game's position. */
void tell_sketch(void (*hook)(const struct played_move *), move m, bool is_own);

#endif
