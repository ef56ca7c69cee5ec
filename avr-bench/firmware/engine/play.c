#include "play.h"

#include "flash.h"

/* One more than the deepest line, because en passant is tried out to see whether it is legal. */
static record history[MAX_PLIES + 1];
static record *next_record;

/* The rights that end when a man leaves a square or is captured on it. */
static const uint8_t rights_lost[H8 + 1] IN_FLASH = {
    [A1] = WHITE_LONG, [E1] = WHITE_LONG | WHITE_SHORT, [H1] = WHITE_SHORT,
    [A8] = BLACK_LONG, [E8] = BLACK_LONG | BLACK_SHORT, [H8] = BLACK_SHORT,
};

uint8_t promoted_kind(move promotion)
{
    switch (promotion.to & ~H8) {
    case TO_QUEEN: return QUEEN;
    case TO_KNIGHT: return KNIGHT;
    case TO_ROOK: return ROOK;
    default: return BISHOP;
    }
}

INLINE square *find(square *list, square at)
{
    while (*list++ != at)
        continue;
    return list - 1;
}

INLINE void shift(army *side, square from, square to)
{
    uint8_t man = board[from];
    board[from] = EMPTY;
    board[to] = man;
    if (man & KING)
        side->king = to;
    else
        *find(man & PAWN ? side->pawns : side->officers, from) = to;
}

/* Castling is rare, so its rook can do with a call where flash is short. */
#if SAVES_FLASH
static __attribute__((noinline))
#else
INLINE
#endif
void shift_rook(square from, square to)
{
    shift(us, from, to);
}

static void lift(army *side, square at)
{
    if (board[at] & PAWN)
        *find(side->pawns, at) = side->pawns[--side->pawn_count];
    else
        *find(side->officers, at) = side->officers[--side->officer_count];
    board[at] = EMPTY;
}

static void drop(army *side, uint8_t man, square at)
{
    if (man & PAWN)
        side->pawns[side->pawn_count++] = at;
    else
        side->officers[side->officer_count++] = at;
    board[at] = man;
}

static square rook_corner(square king_from, square king_to)
{
    return RANK_OF(king_from) + (king_to > king_from ? H1 : A1);
}

/* What is left to do once the king or the pawn has arrived. */
static void finish_special(move m)
{
    square from = ORIGIN(m), to = TARGET(m);
    if (board[to] & KING) {
        shift_rook(rook_corner(from, to), (from + to) / 2);
    } else if (is_back_rank(to)) {
        lift(us, to);
        drop(us, us->colour | promoted_kind(m), to);
    } else {
        lift(them, to - us->forward);
    }
}

static void undo_special(move m)
{
    square from = ORIGIN(m), to = TARGET(m);
    if (board[to] & KING) {
        shift_rook((from + to) / 2, rook_corner(from, to));
    } else if (is_back_rank(to)) {
        lift(us, to);
        drop(us, us->colour | PAWN, to);
    } else {
        drop(them, them->colour | PAWN, to - us->forward);
    }
}

void forget_moves(void)
{
    next_record = history;
}

void play(move m)
{
    square from = ORIGIN(m), to = TARGET(m);
    uint8_t victim = board[to];
    record *entry = next_record++;
    entry->played = m;
    entry->victim = victim;
    entry->castling_rights = castling_rights;
    entry->passed_square = passed_square;

    if (castling_rights)
        castling_rights &= ~(FLASH_BYTE(rights_lost[from]) | FLASH_BYTE(rights_lost[to]));
    bool is_leap = board[from] & PAWN && (from ^ to) == 2 * NORTH;
    passed_square = is_leap ? (square)(from + to) / 2 : NOWHERE;

    if (victim)
        lift(them, to);
    shift(us, from, to);
    if (m.from & SPECIAL)
        finish_special(m);
    pass_turn();
}

void take_back(void)
{
    const record *entry = --next_record;
    move m = entry->played;
    uint8_t victim = entry->victim;
    castling_rights = entry->castling_rights;
    passed_square = entry->passed_square;

    pass_turn();
    if (m.from & SPECIAL)
        undo_special(m);
    shift(us, TARGET(m), ORIGIN(m));
    if (victim)
        drop(them, victim, TARGET(m));
}

record commit_move(void)
{
    return *--next_record;
}

void take_back_committed(const record *entry)
{
    *next_record++ = *entry;
    take_back();
}
