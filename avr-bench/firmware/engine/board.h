/* The position: what stands where, and the rights that the board does not show. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stdint.h>

/* A sketch cannot give its compiler flags, so it sets MAX_PLIES and MOVE_STACK_SIZE in this file. */
#if __has_include("capacity.h")
#include "capacity.h"
#endif

/* A sketch that is short of flash sets this to 1 there. */
#ifndef SAVES_FLASH
#define SAVES_FLASH 0
#endif

/* For routines whose call would cost as much as their work. Unoptimised copies of them would not fit in flash. */
#ifdef __OPTIMIZE__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

/* 16 * rank + file, from a1 = 0x00 to h8 = 0x77. The difference of two such squares tells how they are related. */
typedef uint8_t square;

enum { A1 = 0x00, E1 = 0x04, H1 = 0x07, A8 = 0x70, E8 = 0x74, H8 = 0x77, NOWHERE = 0xFF };
enum { NORTH = 16, SOUTH = -16, EAST = 1, WEST = -1 };
enum { RANK_1 = 0x00, RANK_2 = 0x10, RANK_7 = 0x60, RANK_8 = 0x70 };

#define RANK_OF(at) ((uint8_t)((at) & 0x70))
#define FILE_OF(at) ((uint8_t)((at) & 0x07))

/* A cell holds a colour and a kind. The edge has both colours, so one test stops a man at a friend or at the edge. */
enum { EMPTY = 0, WHITE = 0x40, BLACK = 0x80, EDGE = WHITE | BLACK };
enum { PAWN = 1, KNIGHT = 2, BISHOP = 4, ROOK = 8, QUEEN = BISHOP | ROOK, KING = 16, KINDS = 31 };

enum { WHITE_SHORT = 1, WHITE_LONG = 2, BLACK_SHORT = 4, BLACK_LONG = 8 };

enum { MAX_MEN = 16, MAX_PAWNS = 8 };

/* Where one side's men stand, in no order. Officers are the queens, rooks, bishops and knights. */
typedef struct {
    uint8_t colour;
    int8_t forward;
    square king;
    uint8_t pawn_count;
    uint8_t officer_count;
    square pawns[MAX_PAWNS];
    square officers[MAX_MEN - 1];
} army;

/* The board has a knight's leap of edge all round it. Cells beyond a square are reached by pointer. */
enum { MARGIN = 2 * NORTH + EAST };
extern uint8_t cells[MARGIN + H8 + 1 + MARGIN];
#define board (cells + MARGIN)
#define SQUARE_OF(cell) ((square)((cell) - board))

extern army white, black;
extern army *us, *them; /* `us` is to move */
extern uint8_t castling_rights;
extern square passed_square; /* what a pawn has just leapt over, or NOWHERE */

void clear_board(void);

/* Puts a man on an empty square. Returns false if the side has no place for another man of that kind. */
bool place_man(uint8_t man, square at);

INLINE void pass_turn(void)
{
    army *mover = us;
    us = them;
    them = mover;
}

#endif
