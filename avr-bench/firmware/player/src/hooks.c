#include "hooks.h"

#include "notation.h"

/* These stand in for the hooks that the sketch leaves out. */
__attribute__((weak)) void player_moved(const struct played_move *move)
{
    (void)move;
}

__attribute__((weak)) void player_undid(const struct played_move *move)
{
    (void)move;
}

__attribute__((weak)) void player_new_game(void)
{
}

__attribute__((weak)) void player_game_over(enum result result, enum ending reason)
{
    (void)result;
    (void)reason;
}

static uint8_t square_number(square at)
{
    return RANK_OF(at) / 2 + FILE_OF(at);
}

char player_piece_at(uint8_t at)
{
    uint8_t piece = at < NO_SQUARE ? board[at + (at & ~7)] : EMPTY;
    return piece == EMPTY ? 0 : letter_of_man(piece);
}

/* Apart, so that its buffers take no room from the search. */
__attribute__((noinline)) void tell_sketch(void (*hook)(const struct played_move *), move m, bool is_own)
{
    char san[SAN_SIZE];
    write_san(san, m);
    uint8_t from = square_number(m.from), to = square_number(m.to);
    struct played_move told = {from, to, san, is_own, to, NO_SQUARE, NO_SQUARE, player_piece_at(from), 0, 0};
    if (is_promotion(m)) {
        told.promotion = letter_of_man(us->colour | promoted_kind(m));
    } else if (m.from & SPECIAL && board[ORIGIN(m)] & KING) {
        told.rook_from = to > from ? from + 3 : from - 4;
        told.rook_to = (from + to) / 2;
    } else if (m.from & SPECIAL) {
        told.captured = (from & ~7) | (to & 7);
    }
    told.victim = player_piece_at(told.captured);
    if (!told.victim)
        told.captured = NO_SQUARE;
    hook(&told);
}
