/* The legal moves of the side to move. Lists lie end to end on one stack: each starts where its parent's ends. */
#ifndef MOVES_H
#define MOVES_H

#include "play.h"

/* The last 27 places are slack (see moves.c). The default leaves an ATmega328P room for the deepest search. */
#ifndef MOVE_STACK_SIZE
#define MOVE_STACK_SIZE 540
#endif

extern move move_stack[MOVE_STACK_SIZE];

/* Lists the legal moves from `first` on and returns their end. If they do not fit, this gives up (see status.h). */
move *legal_moves(move *first);

/* Whether the side to move, which must be in check, is mated. The stack is free from `spare` on. */
bool is_mated(move *spare);

#endif
