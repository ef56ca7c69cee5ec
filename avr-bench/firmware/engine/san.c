#include "san.h"

#include "attacks.h"
#include "moves.h"

static char letter_of(uint8_t man)
{
    switch (man & KINDS) {
    case KNIGHT: return 'N';
    case BISHOP: return 'B';
    case ROOK: return 'R';
    case QUEEN: return 'Q';
    default: return 'K';
    }
}

static char file_name(square at)
{
    return 'a' + FILE_OF(at);
}

static char rank_name(square at)
{
    return '1' + at / NORTH;
}

static char *write_square(char *text, square at)
{
    *text++ = file_name(at);
    *text++ = rank_name(at);
    return text;
}

static char *write_castling(char *text, move m)
{
    *text++ = 'O';
    for (uint8_t more = TARGET(m) > ORIGIN(m) ? 1 : 2; more; more--) {
        *text++ = '-';
        *text++ = 'O';
    }
    return text;
}

static char *write_pawn_move(char *text, move m)
{
    if (FILE_OF(m.from) != FILE_OF(m.to)) {
        *text++ = file_name(ORIGIN(m));
        *text++ = 'x';
    }
    text = write_square(text, TARGET(m));
    if (is_back_rank(TARGET(m))) {
        *text++ = '=';
        *text++ = letter_of(promoted_kind(m));
    }
    return text;
}

/* As little of the origin as tells the man from its twins with a legal move to the same square. */
static char *write_origin(char *text, move m, const move *first, const move *end)
{
    bool has_twin = false, shares_file = false, shares_rank = false;
    for (const move *other = first; other != end; other++) {
        if (other->to == m.to && other->from != m.from && board[ORIGIN(*other)] == board[m.from]) {
            has_twin = true;
            shares_file |= FILE_OF(other->from) == FILE_OF(m.from);
            shares_rank |= RANK_OF(other->from) == RANK_OF(m.from);
        }
    }
    if (has_twin && (!shares_file || shares_rank))
        *text++ = file_name(m.from);
    if (shares_file)
        *text++ = rank_name(m.from);
    return text;
}

static char *write_move(char *text, move m, const move *first, const move *end)
{
    uint8_t man = board[ORIGIN(m)];
    if (man & PAWN)
        return write_pawn_move(text, m);
    if (m.from & SPECIAL)
        return write_castling(text, m);
    *text++ = letter_of(man);
    text = write_origin(text, m, first, end);
    if (board[m.to] != EMPTY)
        *text++ = 'x';
    return write_square(text, m.to);
}

char *write_and_play(char *text, move m, const move *first, move *end)
{
    text = write_move(text, m, first, end);
    play(m);
    if (in_check())
        *text++ = is_mated(end) ? '#' : '+';
    *text = '\0';
    return text;
}
