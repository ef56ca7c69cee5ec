/* The terms of the evaluation. Their values are in weights.c, which the tuner writes. */
#ifndef WEIGHTS_H
#define WEIGHTS_H

#include "board.h"
#include "flash.h"

/* Two scores in centipawns, for the middlegame and the endgame, packed so that one addition serves both. */
typedef int32_t pair;
#define PAIR(middle, end) ((pair)(end) * 65536 + (middle))

/* A pair by its words, low one first, since avr-gcc 5 makes slow code of 32-bit shifts. A negative middle borrows. */
typedef union {
    pair both;
    struct {
        int16_t middle, borrowed_end;
    };
} pair_words;

INLINE pair pair_of(int16_t middle, int16_t end)
{
    if (middle < 0)
        end--;
    return (pair_words){.middle = middle, .borrowed_end = end}.both;
}

INLINE int16_t end_of(pair both)
{
    pair_words words = {both};
    return words.middle < 0 ? words.borrowed_end + 1 : words.borrowed_end;
}

/* Each term's name and number of values. Ranks count from the owner's side, and distances are in king's steps. */
#define TERMS(X) \
    X(KNIGHT_MOBILITY, 9)       /* by the number of useful squares attacked */ \
    X(BISHOP_MOBILITY, 14) \
    X(ROOK_MOBILITY, 15) \
    X(QUEEN_MOBILITY, 28) \
    X(KNIGHT_OUTPOST, 1) \
    X(BISHOP_PAIR, 1) \
    X(BISHOP_PAWNS, 9)          /* by the number of own pawns on its colour */ \
    X(ROOK_ON_OPEN_FILE, 1) \
    X(ROOK_ON_HALF_OPEN_FILE, 1) \
    X(DOUBLED_PAWN, 1) \
    X(ISOLATED_PAWN, 2)         /* on a closed file, and on a half-open one */ \
    X(BACKWARD_PAWN, 2) \
    X(DEFENDED_PAWN, 7)         /* by rank */ \
    X(PAWNS_ABREAST, 7) \
    X(PASSED_PAWN, 7) \
    X(BLOCKED_PASSER, 7) \
    X(FREE_PASSER, 7) \
    X(PASSER_TO_OWN_KING, 16)   /* by distance: on the fourth or fifth rank, and then beyond */ \
    X(PASSER_TO_ENEMY_KING, 16) \
    X(UNSTOPPABLE_PASSER, 1) \
    X(SHELTER, 10)              /* by `shelter`: on the king's file, and then beside it */ \
    X(RING_ATTACKERS, 16)       /* by the set of kinds that attack the squares round the king */ \
    X(RING_ATTACKS, 12)         /* by the number of those attacks */ \
    X(RING_HOLES, 5)            /* by the number of those squares that only the king defends */ \
    X(SAFE_CHECKS, 16)          /* by the set of kinds that have one: against the side to move, and then by it */ \
    X(THREAT, 40)               /* by kind and `peril`: against the side to move, and then by it */ \
    X(SECOND_THREAT, 1) \
    X(TEMPO, 1)

#define NUMBER_TERM(name, count) name, name##_LAST = name + (count) - 1,
enum { TERMS(NUMBER_TERM) WEIGHT_COUNT };
_Static_assert(WEIGHT_COUNT <= 256, "a term's number must fit a byte");

/* A table in flash. Unlike one in PROGMEM, it is read as any other array. */
#ifdef __AVR__
#define CONSTANT const __flash
#else
#define CONSTANT const
#endif

/* Each for the middlegame, and then for the endgame. */
extern CONSTANT int8_t weights[WEIGHT_COUNT][2];

/* By kind. */
extern CONSTANT pair material[6];

/* What a square adds to a white piece's material, by kind. The endgame's value is ENDGAME bytes further on. */
enum { ENDGAME = 8, BEST_PLACEMENT = 127 };
extern CONSTANT uint8_t placements[6][128];

#endif
