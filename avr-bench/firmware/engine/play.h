/* Moves, and making and unmaking them. */
#ifndef PLAY_H
#define PLAY_H

#include "board.h"

/* Two bytes, since the move stack takes most of the RAM. Squares leave bits 3 and 7 free for the flags below. */
typedef struct {
    uint8_t from;
    uint8_t to;
} move;

/* In `from`: castling, en passant or a promotion. In any other move, `from` and `to` are plain squares. */
enum { SPECIAL = 0x80 };

/* In `to`: what a pawn becomes. */
enum { TO_QUEEN = 0x00, TO_KNIGHT = 0x08, TO_ROOK = 0x80, TO_BISHOP = 0x88 };

#define ORIGIN(m) ((square)((m).from & H8))
#define TARGET(m) ((square)((m).to & H8))

/* The longest path that can be counted, and the plies of a mate in 8. */
#ifndef MAX_PLIES
#define MAX_PLIES 15
#endif

/* What it takes to undo a move. */
typedef struct {
    move played;
    uint8_t victim;
    uint8_t castling_rights;
    square passed_square;
} record;

INLINE bool is_back_rank(square at)
{
    return RANK_OF(at) == RANK_1 || RANK_OF(at) == RANK_8;
}

uint8_t promoted_kind(move promotion);

void forget_moves(void);
void play(move m);
void take_back(void);

/* Makes the last move part of the game, so that it no longer counts towards MAX_PLIES, and gives its record. */
record commit_move(void);
void take_back_committed(const record *entry);

#endif
