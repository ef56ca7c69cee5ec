/* The engine's board, with the sums that are cheaper to update after each move than to work out afresh. */
#ifndef POSITION_H
#define POSITION_H

#include "play.h"
#include "weights.h"

enum { FULL_PHASE = 32, FIFTY_MOVES = 100 };

typedef struct {
    pair placement; /* for the side to move */
    hash key;
    uint8_t phase;  /* FULL_PHASE with all the officers, and 0 with none */
    uint8_t clock;  /* plies since a capture or a pawn's move */
    bool checked;
} summary;

/* The game's position is line[0], and the search's is `now`, which is line[ply]. */
extern summary line[MAX_PLIES + 1], *now;
extern uint8_t ply;

extern const uint8_t kind_numbers[KING + 1] IN_FLASH;
extern const uint8_t kind_phases[KING + 1] IN_FLASH;

/* 0 for a pawn, 1 for a knight, and so on to 5 for a king. */
INLINE uint8_t kind_number(uint8_t man)
{
    return FLASH_BYTE(kind_numbers[man & KINDS]);
}

INLINE uint8_t phase_of(uint8_t man)
{
    return FLASH_BYTE(kind_phases[man & KINDS]);
}

INLINE uint8_t placement_term(uint8_t man, square at)
{
    if (man & BLACK)
        at ^= RANK_8;
    if (at & 4)
        at ^= 7;
    return PLACEMENT + (uint8_t)(kind_number(man) * 32) + (RANK_OF(at) >> 2) + FILE_OF(at);
}

INLINE bool is_same_move(move one, move other)
{
    return one.to == other.to && one.from == other.from;
}

/* Starts the line afresh from what stands on the board. */
void summarise(uint8_t clock);

void make(move m);
void unmake(void);

/* Passes the turn. The result is for `unmake_null`. */
square make_null(void);
void unmake_null(square passed);

#endif
