/* Which of the legal moves to search, and in which order. */
#ifndef ORDERING_H
#define ORDERING_H

#include "position.h"

enum { ALL_MOVES = UINT8_MAX };

typedef struct {
    move hint;      /* the best move of an earlier search, if it is in the list */
    uint8_t ply;
    uint8_t quota;  /* how many quiet moves to keep, or ALL_MOVES */
    int16_t needed; /* a quiet move must promise to gain this many centipawns */
    bool drops_losers; /* whether to leave out the moves that lose material */
    uint8_t kept;   /* the result: how many moves at the front of the list to search */
    uint8_t early;  /* and how many of those are too promising to be reduced */
} selection;

/* Reorders the list. Unless the side is in check, the attack map must be that of this position. */
void select_moves(selection *choice, const summary *now, move *first, move *end);

/* A killer is a quiet move that refuted another move at the same ply. */
void add_killer(uint8_t ply, move m);
void forget_killers(void);

#endif
