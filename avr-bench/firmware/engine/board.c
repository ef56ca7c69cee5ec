#include "board.h"

#include <string.h>

uint8_t cells[MARGIN + H8 + 1 + MARGIN];
army white, black;
army *us, *them;
uint8_t castling_rights;
square passed_square;

static void disband(army *side, uint8_t colour, int8_t forward)
{
    side->colour = colour;
    side->forward = forward;
    side->king = NOWHERE;
    side->pawn_count = 0;
    side->officer_count = 0;
}

void clear_board(void)
{
    memset(cells, EDGE, sizeof cells);
    for (square start = A1; start <= A8; start += NORTH)
        memset(&board[start], EMPTY, 8);
    disband(&white, WHITE, NORTH);
    disband(&black, BLACK, SOUTH);
    us = &white;
    them = &black;
    castling_rights = 0;
    passed_square = NOWHERE;
}

bool place_man(uint8_t man, square at)
{
    army *side = man & WHITE ? &white : &black;
    if (man & KING) {
        if (side->king != NOWHERE)
            return false;
        side->king = at;
    } else if (side->pawn_count + side->officer_count == MAX_MEN - 1) {
        return false;
    } else if (man & PAWN) {
        if (side->pawn_count == MAX_PAWNS)
            return false;
        side->pawns[side->pawn_count++] = at;
    } else {
        side->officers[side->officer_count++] = at;
    }
    board[at] = man;
    return true;
}
