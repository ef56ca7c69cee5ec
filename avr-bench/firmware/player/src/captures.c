#include "captures.h"

#include "attack_map.h"

/* No less than a point of material is worth, in any phase. A power of two, since the chip cannot divide. */
enum { CENTIPAWNS_A_POINT = 128 };

typedef struct {
    move *first;
    uint8_t count;
    uint8_t ranks[MOST_CAPTURES];
} shortlist;

static void insert(shortlist *list, move m, uint8_t rank)
{
    uint8_t at = list->count;
    if (at < MOST_CAPTURES)
        list->count++;
    else if (list->ranks[--at] >= rank)
        return;
    for (; at && list->ranks[at - 1] < rank; at--) {
        list->ranks[at] = list->ranks[at - 1];
        list->first[at] = list->first[at - 1];
    }
    list->ranks[at] = rank;
    list->first[at] = m;
}

APART bool is_free_to_go(square from, square to)
{
    int8_t pin = screened_line(us->king, from, them->colour);
    return !pin || pin == direction(us->king, to);
}

INLINE square cheapest_attacker(square to)
{
    const uint8_t *behind = &board[to] - us->forward;
    uint8_t pawn = us->colour | PAWN;
    if (behind[WEST] == pawn && is_free_to_go(SQUARE_OF(behind + WEST), to))
        return SQUARE_OF(behind + WEST);
    if (behind[EAST] == pawn && is_free_to_go(SQUARE_OF(behind + EAST), to))
        return SQUARE_OF(behind + EAST);
    square best = reach(us->king, to) & KING ? us->king : NOWHERE;
    uint8_t cheapest = UINT8_MAX;
    const square *officer = us->officers;
    for (uint8_t left = us->officer_count; left; left--) {
        square from = *officer++;
        if (officer_attacks(from, to) && board[from] < cheapest && is_free_to_go(from, to)) {
            cheapest = board[from];
            best = from;
        }
    }
    return best;
}

APART void try_victim(shortlist *list, square to, uint8_t least, bool has_map)
{
    uint8_t victim = points_of(board[to]), attacks = 0, defence = 0;
    if (victim < least)
        return;
    if (has_map) {
        attacks = marks_on(to, half_of(us->colour));
        defence = marks_on(to, half_of(them->colour));
        if (exchange(victim, cheapest_of(attacks), attacks, defence) < 0)
            return;
    }
    square from = cheapest_attacker(to);
    if (from == NOWHERE)
        return;
    uint8_t piece = board[from], attacker = points_of(piece);
    if (piece & KING || (!has_map && attacker > victim)) {
        if (is_attacked(to, them))
            return;
    } else if (piece & PAWN && is_back_rank(to)) {
        from |= SPECIAL;
        victim += QUEEN_POINTS;
    }
    insert(list, (move){from, to}, victim * 8 - kind_number(piece));
}

uint8_t list_captures(move *first, int16_t needed, bool has_map)
{
    shortlist list;
    list.first = first;
    list.count = 0;
    uint8_t least = needed <= 0 ? 0 : (uint16_t)(needed - 1) / CENTIPAWNS_A_POINT + 1;
    uint8_t half = half_of(us->colour);

    const square *next = them->officers;
    for (uint8_t left = them->officer_count; left; left--) {
        square to = *next++;
        if (!has_map || marks_on(to, half) >= ONE_ATTACK)
            try_victim(&list, to, is_back_rank(to) ? 0 : least, has_map);
    }
    next = them->pawns;
    for (uint8_t left = least <= PAWN_POINTS ? them->pawn_count : 0; left; left--) {
        square to = *next++;
        if (!has_map || marks_on(to, half) >= ONE_ATTACK)
            try_victim(&list, to, least, has_map);
    }
    next = us->pawns;
    uint8_t seventh = us == &white ? RANK_7 : RANK_2;
    for (uint8_t left = us->pawn_count; left; left--) {
        square from = *next++;
        if (RANK_OF(from) != seventh)
            continue;
        square to = from + us->forward;
        if (board[to] == EMPTY && is_free_to_go(from, to))
            insert(&list, (move){from | SPECIAL, to}, QUEEN_POINTS * 8 - 8);
    }
    return list.count;
}
