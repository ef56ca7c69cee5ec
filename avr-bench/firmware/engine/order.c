#include "order.h"

#include "attacks.h"

INLINE void swap(move *one, move *other)
{
    move kept = *one;
    *one = *other;
    *other = kept;
}

/* The direction from the enemy king to `from` if the man there alone screens it from a slider of ours, or else 0. */
INLINE int8_t screened_line(square king, square from)
{
    int8_t step = direction(king, from);
    if (step == 0 || SQUARE_OF(next_obstacle(&board[king], step)) != from)
        return 0;
    uint8_t behind = *next_obstacle(&board[from], step);
    return behind & us->colour && behind & reach(from, king) & QUEEN ? step : 0;
}

static __attribute__((noinline)) bool checks_when_played(move m)
{
    play(m);
    bool checks = in_check();
    take_back();
    return checks;
}

move *checks_first(move *first, move *end)
{
    square king = them->king;
    move *checks_end = first;
    while (first != end) {
        uint8_t from = first->from;
        if (from & SPECIAL) {
            if (checks_when_played(*first))
                swap(checks_end++, first);
            first++;
            continue;
        }
        /* A man's moves mostly lie together, so they can share this work. */
        uint8_t man = board[from];
        uint8_t powers = man & (man & PAWN ? EDGE : KINDS);
        int8_t screened = screened_line(king, from);
        do {
            square to = first->to;
            uint8_t kinds = reach(to, king) & powers;
            bool is_direct = kinds && (!(kinds & QUEEN) || is_open(to, king));
            if (is_direct || (screened && direction(king, to) != screened))
                swap(checks_end++, first);
        } while (++first != end && first->from == from);
    }
    return checks_end;
}

void this_first(move *first, move *end, move wanted)
{
    for (move *m = first; m != end; m++) {
        if (m->to == wanted.to && m->from == wanted.from) {
            swap(first, m);
            return;
        }
    }
}

bool best_capture_first(move *first, move *end)
{
    /* The kinds are numbered in order of value. */
    uint8_t best_victim = EMPTY;
    for (move *m = first; m != end; m++) {
        uint8_t victim = board[TARGET(*m)];
        if (victim > best_victim) {
            best_victim = victim;
            swap(first, m);
        }
    }
    return best_victim != EMPTY;
}
