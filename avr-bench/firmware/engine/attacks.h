/* Which man attacks which square. */
#ifndef ATTACKS_H
#define ATTACKS_H

#include "board.h"
#include "flash.h"

/* Both tables are indexed by H8 plus the difference of two squares. */
extern const uint8_t reach_table[2 * H8 + 1] IN_FLASH;
extern const int8_t direction_table[2 * H8 + 1] IN_FLASH;

/* The kinds that would attack `to` from `from` on an empty board. A colour stands for that side's pawns. */
INLINE uint8_t reach(square from, square to)
{
    return FLASH_BYTE(reach_table[(uint8_t)(H8 + to - from)]);
}

/* The step that leads from `from` to `to`, or 0 if they share no rank, file or diagonal. */
INLINE int8_t direction(square from, square to)
{
    return (int8_t)FLASH_BYTE(direction_table[(uint8_t)(H8 + to - from)]);
}

/* The first man or edge beyond `cell`. */
INLINE const uint8_t *next_obstacle(const uint8_t *cell, int8_t step)
{
    do
        cell += step;
    while (*cell == EMPTY);
    return cell;
}

/* Whether nothing stands between two squares of one line. */
INLINE bool is_open(square from, square to)
{
    int8_t step = direction(from, to);
    for (from += step; from != to; from += step)
        if (board[from] != EMPTY)
            return false;
    return true;
}

INLINE bool officer_attacks(square from, square to)
{
    uint8_t kinds = reach(from, to) & board[from] & (KNIGHT | QUEEN);
    return kinds && (kinds == KNIGHT || is_open(from, to));
}

bool is_attacked(square at, const army *by);

INLINE bool in_check(void)
{
    return is_attacked(us->king, them);
}

/* What bears on the king of the side to move. */
typedef struct {
    uint8_t check_count;
    square checker;       /* if there is at least one */
    square other_checker; /* if there are at least two */
    uint8_t pin_count;
    square pinned[8];
} threats;

void find_threats(threats *found);

#endif
