#include "notation.h"

#include <stddef.h>

#include "text.h"

/* How well some text names a move. Only "b" can be read in two ways: as a file, or as a bishop. */
enum fit { NO_FIT, LOOSE_FIT, EXACT_FIT };

bool is_promotion(move m)
{
    return board[ORIGIN(m)] & PAWN && is_back_rank(TARGET(m));
}

/* The letter that ends a promotion in coordinates, or NUL. */
static char promotion_letter(move m)
{
    return is_promotion(m) ? letter_of_man(BLACK | promoted_kind(m)) : '\0';
}

static square square_named(const char *name)
{
    uint8_t file = name[0] - 'a', rank = name[1] - '1';
    return file < 8 && rank < 8 ? rank * NORTH + file : NOWHERE;
}

move *find_coordinates(const char *text, move *first, const move *end)
{
    square from = square_named(text), to = square_named(text + 2);
    for (move *m = first; m != end; m++)
        if (TARGET(*m) == to && ORIGIN(*m) == from && promotion_letter(*m) == text[4] && !(text[4] && text[5]))
            return m;
    return NULL;
}

/* Moves past the next letter or digit of the text, if it is `wanted` in either case. Marks such as "x" are skipped. */
static bool take(const char **text, char wanted)
{
    while (**text && strchr_P(PSTR("xX=+#!?-:"), **text))
        ++*text;
    char next = **text == '0' ? 'o' : **text >= 'A' && **text <= 'Z' ? **text + ('a' - 'A') : **text;
    if (next != wanted)
        return false;
    *text += next != '\0';
    return true;
}

/* The parts that may come before a move's target. */
enum { LETTER = 1, FROM_FILE = 2, FROM_RANK = 4, FROM_SQUARE = FROM_FILE | FROM_RANK, ALL_PARTS = 7 };

/* A promotion may lack its letter, and then has four readings. */
static bool is_spelt(const char *text, move m, uint8_t parts)
{
    square from = ORIGIN(m), to = TARGET(m);
    return (!(parts & LETTER) || take(&text, letter_of_man(BLACK | board[from])))
        && (!(parts & FROM_FILE) || take(&text, 'a' + FILE_OF(from)))
        && (!(parts & FROM_RANK) || take(&text, '1' + from / NORTH))
        && take(&text, 'a' + FILE_OF(to)) && take(&text, '1' + to / NORTH)
        && (take(&text, promotion_letter(m)), take(&text, '\0'));
}

static uint8_t fit_of(const char *text, move m)
{
    bool is_pawn = board[ORIGIN(m)] & PAWN;
    if (m.from & SPECIAL && !is_pawn) {
        const char *rest = text;
        uint8_t circles = 0;
        while (take(&rest, 'o'))
            circles++;
        if (circles == (m.to > ORIGIN(m) ? 2 : 3) && take(&rest, '\0'))
            return EXACT_FIT;
    }
    /* As in SAN, "bc4" is the pawn's if it can be, and "Bc4" never is. "BC4" may be either. */
    bool means_bishop = false;
    for (const char *rest = text; *text == 'B' && *rest; rest++)
        means_bishop |= *rest >= 'a';
    bool is_pawn_step = is_pawn && FILE_OF(m.from) == FILE_OF(m.to);
    for (uint8_t parts = 0; parts <= ALL_PARTS; parts++) {
        bool is_enough = parts & LETTER || parts == FROM_SQUARE
            || (is_pawn && !means_bishop && parts == (is_pawn_step ? 0 : FROM_FILE));
        if (is_enough && is_spelt(text, m, parts))
            return parts & LETTER && *text == 'b' ? LOOSE_FIT : EXACT_FIT;
    }
    return NO_FIT;
}

uint8_t find_typed(const char *text, move *meant)
{
    uint8_t count = 0, best = LOOSE_FIT;
    const move *end = list_moves();
    for (const move *m = game_moves(); m != end; m++) {
        uint8_t fit = fit_of(text, *m);
        if (fit < best)
            continue;
        count = fit > best ? 1 : count + 1;
        best = fit;
        *meant = *m;
    }
    return count;
}

void write_san(char *san, move m)
{
    move *end = list_moves();
    write_and_play(san, m, game_moves(), end);
    take_back();
}

APART void say_listed(move m, move *end)
{
    char san[SAN_SIZE];
    write_and_play(san, m, game_moves(), end);
    take_back();
    say_from_ram(san);
}

void say_san(move m)
{
    say_listed(m, list_moves());
}

void say_moves(const char *text)
{
    move *end = list_moves();
    for (const move *m = game_moves(); m != end; m++) {
        if (!text || fit_of(text, *m)) {
            SAY(" ");
            say_listed(*m, end);
        }
    }
    SAY("\n");
}

void say_coordinates(move m)
{
    square from = ORIGIN(m), to = TARGET(m);
    char text[6] = {'a' + FILE_OF(from), '1' + from / NORTH, 'a' + FILE_OF(to), '1' + to / NORTH, promotion_letter(m)};
    say_from_ram(text);
}
