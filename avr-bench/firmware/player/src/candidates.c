#include "candidates.h"

#include <string.h>

#include "attacks.h"
#include "evaluate.h"

enum { KILLER_RANK = 2, CAPTURE_RANK = 16, PROMOTION_RANK = 140, HINT_RANK = 255 };

/* Generous values in tens of centipawns. They only order and exclude captures. */
static const uint8_t rough_values[KING + 1] IN_FLASH = {
    [PAWN] = 12, [KNIGHT] = 38, [BISHOP] = 38, [ROOK] = 60, [QUEEN] = 115, [KING] = 200,
};

static move killers[KILLER_PLIES][2];

/* The front of a list, kept in order of rank. */
typedef struct {
    move *first;
    uint8_t count;
    uint8_t ranks[MOST_CAPTURES];
} shortlist;

INLINE uint8_t value_of(uint8_t man)
{
    return FLASH_BYTE(rough_values[man & KINDS]);
}

/* The place just after the shortlist must be free, and the shortlist not full. */
static void insert(shortlist *list, move m, uint8_t rank)
{
    uint8_t at = list->count++;
    for (; at && list->ranks[at - 1] < rank; at--) {
        list->ranks[at] = list->ranks[at - 1];
        list->first[at] = list->first[at - 1];
    }
    list->ranks[at] = rank;
    list->first[at] = m;
}

/* The best victim first, and then the least attacker. 0 if a dearer man takes a defended one. */
static uint8_t capture_rank(square from, square to)
{
    uint8_t man = board[from], victim = board[to];
    if (value_of(man) > value_of(victim)) {
        board[from] = EMPTY;
        bool is_defended = is_attacked(to, them);
        board[from] = man;
        if (is_defended)
            return 0;
    }
    return CAPTURE_RANK + value_of(victim) - kind_number(man);
}

void forget_killers(void)
{
    memset(killers, 0, sizeof killers);
}

void add_killer(move m)
{
    move *both = killers[ply % KILLER_PLIES];
    if (!is_same_move(both[0], m)) {
        both[1] = both[0];
        both[0] = m;
    }
}

move *order_moves(move *first, move *end, move hint)
{
    shortlist list;
    list.first = first;
    list.count = 0;
    move killer = killers[ply % KILLER_PLIES][0], older_killer = killers[ply % KILLER_PLIES][1];
    for (move *next = first; next != end; next++) {
        move m = *next;
        uint8_t rank;
        if (is_same_move(m, hint))
            rank = HINT_RANK;
        else if (m.from & SPECIAL)
            rank = m.to & ~H8 ? 0 : board[ORIGIN(m)] & PAWN && is_back_rank(m.to) ? PROMOTION_RANK : CAPTURE_RANK;
        else if (board[m.to] != EMPTY)
            rank = capture_rank(m.from, m.to);
        else if (is_same_move(m, killer))
            rank = KILLER_RANK;
        else if (is_same_move(m, older_killer))
            rank = KILLER_RANK - 1;
        else
            continue;
        /* The last place is kept for the hint. */
        if (rank && list.count < MOST_CAPTURES - (rank != HINT_RANK)) {
            *next = first[list.count];
            insert(&list, m, rank);
        }
    }
    return first + list.count;
}

int16_t gain_of(move m)
{
    uint8_t man = board[m.from], victim = board[m.to];
    pair gain = weight(placement_term(man, m.to)) - weight(placement_term(man, m.from));
    return (now->phase > FULL_PHASE / 2 ? MIDDLE_OF(gain) : END_OF(gain)) + 10 * value_of(victim);
}

void best_placement_first(move *first, move *end)
{
    int16_t most = INT16_MIN;
    for (move *next = first; next != end; next++) {
        move m = *next;
        int16_t gain = m.from & SPECIAL ? 0 : gain_of(m);
        if (gain > most) {
            most = gain;
            *next = *first;
            *first = m;
        }
    }
}

/* The shortlist of `list_captures`, and the least victim that is worth a place in it, in tens of centipawns. */
typedef struct {
    shortlist list;
    uint8_t least;
} captures;

static __attribute__((noinline)) void add_capture(captures *found, square from, const uint8_t *target)
{
    square to = SQUARE_OF(target);
    uint8_t rank;
    bool promotes = board[from] & PAWN && is_back_rank(to);
    if (promotes)
        rank = PROMOTION_RANK + kind_number(*target);
    else if (value_of(*target) < found->least || !(rank = capture_rank(from, to)))
        return;
    if (found->list.count < MOST_CAPTURES)
        insert(&found->list, (move){promotes ? from | SPECIAL : from, to}, rank);
}

move *list_captures(move *first, int16_t needed)
{
    captures found;
    found.list.first = first;
    found.list.count = 0;
    /* An eighth less a thirty-second is near enough to a tenth, and the chip cannot divide. */
    found.least = needed <= 0 ? 0 : needed > 2000 ? UINT8_MAX : (needed >> 3) - (needed >> 5);
    uint8_t enemy = them->colour;
#define TRY(target) \
    do { const uint8_t *cell = (target); if ((*cell & EDGE) == enemy) add_capture(&found, from, cell); } while (0)
#define STEP(step) TRY(origin + (step)); TRY(origin - (step))
#define SLIDE(step) TRY(next_obstacle(origin, step)); TRY(next_obstacle(origin, -(step)))
    const square *next = us->officers;
    for (uint8_t left = us->officer_count; left; left--) {
        square from = *next++;
        const uint8_t *origin = &board[from];
        if (*origin & KNIGHT) {
            STEP(2 * NORTH + EAST); STEP(2 * NORTH + WEST); STEP(NORTH + 2 * EAST); STEP(NORTH + 2 * WEST);
        }
        if (*origin & BISHOP) {
            SLIDE(NORTH + EAST); SLIDE(NORTH + WEST);
        }
        if (*origin & ROOK) {
            SLIDE(NORTH); SLIDE(EAST);
        }
    }
    const uint8_t *ahead = board + us->forward, last_step = enemy == BLACK ? RANK_7 : RANK_2;
    next = us->pawns;
    for (uint8_t left = us->pawn_count; left; left--) {
        square from = *next++;
        const uint8_t *origin = ahead + from;
        STEP(EAST);
        if (RANK_OF(from) == last_step && *origin == EMPTY)
            add_capture(&found, from, origin);
    }
    square from = us->king;
    const uint8_t *origin = &board[from];
    STEP(NORTH); STEP(EAST); STEP(NORTH + EAST); STEP(NORTH + WEST);
    return first + found.list.count;
}
