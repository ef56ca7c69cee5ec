#include "attacks.h"

#define FAR_SQUARES(step, value) \
    [H8 + 2 * (step)] = (value), [H8 + 3 * (step)] = (value), [H8 + 4 * (step)] = (value), \
    [H8 + 5 * (step)] = (value), [H8 + 6 * (step)] = (value), [H8 + 7 * (step)] = (value)
#define RAY(step, slider, pawn) [H8 + (step)] = (slider) | (pawn) | KING, FAR_SQUARES(step, slider)
#define LEAPS(leap) [H8 + (leap)] = KNIGHT, [H8 - (leap)] = KNIGHT
#define LINE(step) \
    [H8 + (step)] = (step), FAR_SQUARES(step, step), [H8 - (step)] = -(step), FAR_SQUARES(-(step), -(step))

const uint8_t reach_table[2 * H8 + 1] IN_FLASH = {
    RAY(NORTH, ROOK, 0),
    RAY(SOUTH, ROOK, 0),
    RAY(EAST, ROOK, 0),
    RAY(WEST, ROOK, 0),
    RAY(NORTH + EAST, BISHOP, WHITE),
    RAY(NORTH + WEST, BISHOP, WHITE),
    RAY(SOUTH + EAST, BISHOP, BLACK),
    RAY(SOUTH + WEST, BISHOP, BLACK),
    LEAPS(2 * NORTH + EAST),
    LEAPS(2 * NORTH + WEST),
    LEAPS(NORTH + 2 * EAST),
    LEAPS(NORTH + 2 * WEST),
};

const int8_t direction_table[2 * H8 + 1] IN_FLASH = {LINE(NORTH), LINE(EAST), LINE(NORTH + EAST), LINE(NORTH + WEST)};

bool is_attacked(square at, const army *by)
{
    const uint8_t *behind = &board[at] - by->forward;
    uint8_t pawn = by->colour | PAWN;
    if (behind[WEST] == pawn || behind[EAST] == pawn || reach(by->king, at) & KING)
        return true;
    const square *officer = by->officers;
    for (uint8_t left = by->officer_count; left; left--)
        if (officer_attacks(*officer++, at))
            return true;
    return false;
}

INLINE void add_check(threats *found, square checker)
{
    found->check_count++;
    found->other_checker = found->checker;
    found->checker = checker;
}

/* A slider that is in line with the king checks it, or pins a man, or is too well screened to matter. */
INLINE void follow_line(threats *found, square king, square slider)
{
    int8_t step = direction(king, slider);
    const uint8_t *nearest = next_obstacle(&board[king], step);
    if (SQUARE_OF(nearest) == slider)
        add_check(found, slider);
    else if (*nearest & us->colour && SQUARE_OF(next_obstacle(nearest, step)) == slider)
        found->pinned[found->pin_count++] = SQUARE_OF(nearest);
}

void find_threats(threats *found)
{
    square king = us->king;
    found->check_count = 0;
    found->checker = NOWHERE;
    found->pin_count = 0;

    const uint8_t *ahead = &board[king] + us->forward;
    uint8_t pawn = them->colour | PAWN;
    if (ahead[WEST] == pawn)
        add_check(found, SQUARE_OF(ahead + WEST));
    if (ahead[EAST] == pawn)
        add_check(found, SQUARE_OF(ahead + EAST));

    const square *officer = them->officers;
    for (uint8_t left = them->officer_count; left; left--) {
        square at = *officer++;
        uint8_t kinds = reach(at, king) & board[at];
        if (kinds & KNIGHT)
            add_check(found, at);
        else if (kinds & QUEEN)
            follow_line(found, king, at);
    }
}
