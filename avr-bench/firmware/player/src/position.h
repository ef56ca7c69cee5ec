/* The engine's board, with the sums that are cheaper to update after each move than to work out afresh. */
#ifndef POSITION_H
#define POSITION_H

#include "attacks.h"
#include "play.h"
#include "weights.h"

/* For a routine that would cost its caller registers, stack or flash if it were inlined. */
#define APART static __attribute__((noinline))

/* The chip reaches up to 63 bytes past a pointer for free. This keeps the compiler from choosing another base. */
#ifdef __AVR__
#define PIN(pointer) __asm__("" : "+b"(pointer))
#else
#define PIN(pointer) (void)0
#endif

enum { FULL_PHASE = 32, FIFTY_MOVES = 100 };

/* Scores here are for White. */
typedef struct {
    pair placement;     /* material and squares */
    int16_t positional; /* the slow terms, as they were in the last position of the line that was evaluated */
#if TABLE_HAS_SCORES
    uint32_t key;
#endif
    uint16_t pawn_key;
    uint8_t phase;      /* FULL_PHASE with all the officers, and 0 with none */
    uint8_t clock;      /* plies since a capture or a pawn's move */
    uint8_t reversible; /* how many plies back the position could have stood before */
    bool checked;
} summary;

/* The latest moves of the game, and then those of the search's line, end here. */
extern move *trail_end;

extern const uint8_t kind_numbers[KING + 1] IN_FLASH;

/* 0 for a pawn, 1 for a knight, and so on to 5 for a king. */
INLINE uint8_t kind_number(uint8_t piece)
{
    return FLASH_BYTE(kind_numbers[piece & KINDS]);
}

/* An exclusive or with this turns a square so that the colour plays up the board. */
INLINE uint8_t turn_of(uint8_t colour)
{
    return colour & WHITE ? 0 : RANK_8;
}

/* A macro, since avr-gcc 5 makes slow code of a function that returns a condition. */
#define IS_SAME_MOVE(one, other) ((one).to == (other).to && (one).from == (other).from)

/* Whether `piece` is a bishop, rook or queen of `colour` that moves along the line through two squares. */
INLINE bool slides_along(uint8_t piece, uint8_t colour, square one, square other)
{
    return piece & colour && reach(one, other) & piece & QUEEN;
}

/* The step from `king` to `at`, if the piece there alone screens it from a slider of `colour`. Otherwise 0. */
int8_t screened_line(square king, square at, uint8_t colour);

/* Sums up what stands on the board. It leaves the counts of plies alone. */
void summarise(summary *now);

/* Plays a legal move, and brings `now` up to date. */
void make(summary *now, move m);

INLINE void unmake(void)
{
    trail_end--;
    take_back();
}

/* Passes the turn. The result is for `unmake_null`. */
square make_null(summary *now);
void unmake_null(square passed);

/* How often the position has stood before, up to `enough`. It is exact. It overwrites the attack map. */
uint8_t repetitions(const summary *now, uint8_t enough);

#endif
