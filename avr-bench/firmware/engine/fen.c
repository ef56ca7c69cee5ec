#include "fen.h"

#include "legality.h"
#include "play.h"
#include "workloads.h"

/* Each reader below takes one field from here, and returns whether it is well formed. */
static const char *cursor;

static bool accept(char wanted)
{
    if (*cursor != wanted)
        return false;
    cursor++;
    return true;
}

static bool is_next_in(char lowest, char highest)
{
    return *cursor >= lowest && *cursor <= highest;
}

static bool skip_spaces(void)
{
    const char *start = cursor;
    while (accept(' '))
        continue;
    return cursor != start;
}

static uint8_t man_named(char letter)
{
    uint8_t colour = letter >= 'a' ? BLACK : WHITE;
    switch (colour == BLACK ? letter - 'a' + 'A' : letter) {
    case 'P': return colour | PAWN;
    case 'N': return colour | KNIGHT;
    case 'B': return colour | BISHOP;
    case 'R': return colour | ROOK;
    case 'Q': return colour | QUEEN;
    case 'K': return colour | KING;
    default: return EMPTY;
    }
}

static bool read_rank(square start, bool *has_too_many)
{
    uint8_t file = 0;
    for (; file < 8; cursor++) {
        if (is_next_in('1', '8')) {
            file += *cursor - '0';
            continue;
        }
        uint8_t man = man_named(*cursor);
        if (man == EMPTY)
            return false;
        if (!place_man(man, start + file++))
            *has_too_many = true;
    }
    return file == 8;
}

static bool read_men(bool *has_too_many)
{
    for (square start = A8; start != A1; start += SOUTH)
        if (!read_rank(start, has_too_many) || !accept('/'))
            return false;
    return read_rank(A1, has_too_many);
}

static bool read_turn(void)
{
    if (!accept('b'))
        return accept('w');
    pass_turn();
    return true;
}

static uint8_t right_named(char letter)
{
    switch (letter) {
    case 'K': return WHITE_SHORT;
    case 'Q': return WHITE_LONG;
    case 'k': return BLACK_SHORT;
    case 'q': return BLACK_LONG;
    default: return 0;
    }
}

static bool read_castling_rights(void)
{
    if (accept('-'))
        return true;
    while (right_named(*cursor) & ~castling_rights)
        castling_rights |= right_named(*cursor++);
    return castling_rights != 0;
}

static bool read_passed_square(void)
{
    if (!is_next_in('a', 'h'))
        return accept('-');
    uint8_t file = *cursor++ - 'a';
    if (!is_next_in('1', '8'))
        return false;
    passed_square = (*cursor++ - '1') * NORTH + file;
    return true;
}

static bool read_counters(void)
{
    for (uint8_t field = 0; field < 2 && skip_spaces(); field++)
        while (is_next_in('0', '9'))
            cursor++;
    skip_spaces();
    return *cursor == '\0';
}

uint8_t read_fen(const char *fen)
{
    clear_board();
    forget_moves();
    cursor = fen;
    skip_spaces();
    bool has_too_many = false;
    bool is_fen = read_men(&has_too_many)
        && skip_spaces() && read_turn()
        && skip_spaces() && read_castling_rights()
        && skip_spaces() && read_passed_square()
        && read_counters();
    if (!is_fen)
        return ENGINE_BAD_FEN;
    return !has_too_many && is_legal_position() ? ENGINE_DONE : ENGINE_ILLEGAL_POSITION;
}
