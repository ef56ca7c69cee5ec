#include "ordering.h"

#include <string.h>

#include "attack_map.h"
#include "terms.h"

enum { MOST_SORTED = 20 };
_Static_assert(MOST_SORTED + 1 <= SCRATCH_SIZE, "the ranks borrow that room");

/* A move's rank decides its place in the list. That of a quiet move is QUIET plus half the centipawns it promises. */
enum { LOSER = 1, WORST_QUIET = 16, UNSAFE_CHECK = 45, QUIET = 80, BEST_QUIET = 165 };
enum { EARLY = 170, CAPTURE = 176, HINT = 255 };

/* What a quiet move's rank gains for these. */
enum { OFFICER_ESCAPES = 30, PAWN_ESCAPES = 6, FAR_PUSH = 38, PAWN_ATTACKS = 21, CHECKS = 26 };

/* And what a king's step loses before the ending. */
enum { EARLY_KING_STEP = 11 };

static move killers[KILLER_PLIES][2];

void forget_killers(void)
{
    memset(killers, 0, sizeof killers);
}

void add_killer(uint8_t ply, move m)
{
    move *both = killers[ply % KILLER_PLIES];
    if (!IS_SAME_MOVE(both[0], m)) {
        both[1] = both[0];
        both[0] = m;
    }
}

/* What all moves of one list share. */
static struct {
    bool is_checked;
    uint8_t half;  /* the mover's, in the attack map */
    uint8_t flip;  /* turns a square into an index of a table of placements */
    square enemy_king;
    move killer, older_killer;
    uint8_t least; /* the rank that a quiet move needs, unless it checks */
} list;

/* What all moves of one piece share. The engine lists those together. */
static struct {
    uint8_t piece, points;
    uint8_t attacking; /* the bits of `reach` that stand for it */
    uint8_t base;      /* the rank of its quiet moves, before the new square is counted */
    bool uncovers_check;
    CONSTANT uint8_t *squares;
} mover;

APART void take_up(square from)
{
    uint8_t piece = board[from], attacks = marks_on(from, list.half ^ OTHER_HALF);
    mover.piece = piece;
    mover.points = points_of(piece);
    mover.attacking = piece & PAWN ? piece & EDGE : piece & (KNIGHT | QUEEN);
    mover.squares = placements[kind_number(piece)];
    mover.base = QUIET - mover.squares[(uint8_t)(from ^ list.flip)] / 2;
    if (piece & KING && !(list.flip & ENDGAME))
        mover.base -= EARLY_KING_STEP;
    if (attacks >= ONE_ATTACK && !list.is_checked) {
        int8_t loss = exchange(mover.points, cheapest_of(attacks), attacks, marks_on(from, list.half));
        if (loss > 0)
            mover.base += loss > PAWN_POINTS ? OFFICER_ESCAPES : PAWN_ESCAPES;
    }
    mover.uncovers_check = screened_line(list.enemy_king, from, piece & EDGE);
}

APART bool checks_along_line(square to)
{
    return !(mover.attacking & QUEEN) || is_open(to, list.enemy_king);
}

#define GIVES_CHECK(to) \
    (mover.uncovers_check || (reach(to, list.enemy_king) & mover.attacking && checks_along_line(to)))

APART uint8_t capture_rank(square to)
{
    uint8_t victim = points_of(board[to]);
    if (list.is_checked || mover.piece & KING
        || exchange(victim, mover.points, marks_on(to, list.half), marks_on(to, list.half ^ OTHER_HALF)) >= 0)
        return CAPTURE + 6 * victim - kind_number(mover.piece);
    return GIVES_CHECK(to) ? QUIET : LOSER + victim;
}

INLINE uint8_t special_rank(move m)
{
    if (mover.piece & KING)
        return QUIET + 30;
    if (!is_back_rank(TARGET(m)))
        return CAPTURE;
    return (m.to & ~H8) == TO_QUEEN ? HINT - 1 : LOSER;
}

/* Whether the piece would be lost on an empty square. In check there is no map, so a dear piece is taken to be. */
INLINE bool is_unsafe(square to)
{
    if (list.is_checked)
        return mover.piece & ROOK;
    uint8_t attacks = marks_on(to, list.half ^ OTHER_HALF);
    if (attacks < ONE_ATTACK || mover.uncovers_check)
        return false;
    uint8_t defence = marks_on(to, list.half);
    if (!(mover.piece & PAWN))
        defence -= ONE_ATTACK;
    return exchange(mover.points, cheapest_of(attacks), attacks, defence) > 0;
}

/* What a pawn's step promises beyond its square: the last ranks, or an attack on an officer. */
INLINE uint8_t pawn_promise(square to)
{
    if ((uint8_t)(to ^ list.flip) >= RANK_7 + SOUTH)
        return FAR_PUSH;
    const uint8_t *ahead = &board[(uint8_t)(list.half ? to + SOUTH : to + NORTH)];
    uint8_t enemy = mover.attacking ^ EDGE;
    if ((ahead[WEST] & (EDGE | PAWN)) == enemy || (ahead[EAST] & (EDGE | PAWN)) == enemy)
        return PAWN_ATTACKS;
    return 0;
}

/* 0 for a move that is not worth a place. */
INLINE uint8_t quiet_rank(square from, square to)
{
    uint8_t rank = mover.base + (uint8_t)(mover.squares[(uint8_t)(to ^ list.flip)] >> 1), if_unsafe = LOSER;
    if (mover.piece & PAWN)
        rank += pawn_promise(to);
    if (GIVES_CHECK(to)) {
        rank += CHECKS;
        if_unsafe = UNSAFE_CHECK;
    } else if (rank < list.least) {
        return 0;
    }
    if (is_unsafe(to))
        return if_unsafe;
    if (to == list.killer.to && from == list.killer.from)
        return EARLY + 1;
    if (to == list.older_killer.to && from == list.older_killer.from)
        return EARLY;
    return rank > BEST_QUIET ? BEST_QUIET : rank;
}

/* Moves `*next` to its place among the `count` sorted moves at `first`. What was just after those goes to `next`. */
INLINE void insert(move *first, uint8_t *ranks, uint8_t count, move *next, uint8_t rank)
{
    move m = *next, *place = first + count;
    *next = *place;
    /* ranks[-1] is HINT, which stops the loop. */
    for (ranks += count - 1; *ranks < rank; ranks--, place--) {
        PIN(ranks);
        ranks[1] = ranks[0];
        place[0] = place[-1];
    }
    ranks[1] = rank;
    *place = m;
}

void select_moves(selection *choice, const summary *now, move *first, move *end)
{
    uint8_t *ranks = scratch + 1;
    ranks[-1] = HINT;
    list.is_checked = now->checked;
    list.half = half_of(us->colour);
    list.flip = turn_of(us->colour) | (now->phase > FULL_PHASE / 3 ? 0 : ENDGAME);
    list.enemy_king = them->king;
    list.killer = killers[choice->ply % KILLER_PLIES][0];
    list.older_killer = killers[choice->ply % KILLER_PLIES][1];
    int16_t least = QUIET + (choice->needed >> 1);
    list.least = least < 0 ? 0 : least > UINT8_MAX ? UINT8_MAX : least;

    uint8_t room = choice->quota < MOST_SORTED ? choice->quota : MOST_SORTED, count = 0;
    uint8_t lowest = choice->drops_losers ? WORST_QUIET : LOSER;
    square in_hand = NOWHERE;
    choice->early = 0;
    for (move *next = first; next != end; next++) {
        uint8_t from = next->from, to = next->to, rank;
        if ((uint8_t)(from & H8) != in_hand)
            take_up(in_hand = from & H8);
        if (to == choice->hint.to && from == choice->hint.from)
            rank = HINT;
        else if (from & SPECIAL)
            rank = special_rank(*next);
        else if (board[to] != EMPTY)
            rank = capture_rank(to);
        else
            rank = quiet_rank(from, to);
        if (rank < lowest)
            continue;
        if (rank >= EARLY) {
            choice->early++;
            if (room < MOST_SORTED)
                room++;
        }
        if (count < room)
            count++;
        else if (rank <= ranks[count - 1])
            continue;
        insert(first, ranks, count - 1, next, rank);
    }
    choice->kept = choice->quota == ALL_MOVES ? end - first : count;
}
