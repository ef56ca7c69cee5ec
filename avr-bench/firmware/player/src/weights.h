/* The terms of the evaluation. Their values are in weights.c, which the tuner writes. */
#ifndef WEIGHTS_H
#define WEIGHTS_H

#include "board.h"
#include "flash.h"

/* Two scores in centipawns, for the middlegame and the endgame, packed so that one addition serves both. */
typedef int32_t pair;
#define PAIR(middle, end) ((pair)(end) * 65536 + (middle))
#define MIDDLE_OF(both) ((int16_t)(both))
#define END_OF(both) ((int16_t)((uint32_t)((both) + 0x8000) >> 16))

/* Where each term starts. Ranks count from the owner's side, and distances are in king's steps. */
enum {
    PLACEMENT = 0,                              /* by kind, rank and file; the two wings share their values */
    PASSED_PAWN = PLACEMENT + 6 * 32,           /* by rank */
    PASSER_TO_OWN_KING = PASSED_PAWN + 8,       /* by distance, for passed pawns from the fourth rank on */
    PASSER_TO_ENEMY_KING = PASSER_TO_OWN_KING + 8,
    QUEEN_TO_ENEMY_KING = PASSER_TO_ENEMY_KING + 8,
    KNIGHT_TO_ENEMY_KING = QUEEN_TO_ENEMY_KING + 8,
    SHELTER = KNIGHT_TO_ENEMY_KING + 8,         /* by the rank of the rearmost pawn on each file near the king */
    BLOCKED_PASSER = SHELTER + 8,
    ISOLATED_PAWN,
    DOUBLED_PAWN,
    ROOK_ON_OPEN_FILE,
    ROOK_ON_HALF_OPEN_FILE,
    BISHOP_PAIR,
    BISHOP_BEHIND_PAWN,
    TEMPO,
    WEIGHT_COUNT
};

#ifdef TUNING
extern pair weights[WEIGHT_COUNT];
#else
extern const pair weights[WEIGHT_COUNT] IN_FLASH;
#endif

INLINE pair weight(uint8_t term)
{
    return (pair)FLASH_LONG(weights[term]);
}

#endif
