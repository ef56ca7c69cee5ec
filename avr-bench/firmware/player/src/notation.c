#include "notation.h"

#include <stddef.h>

#include "player.h"
#include "text.h"

/* The letter that ends a promotion in coordinates, or NUL. */
static char promotion_letter(move m)
{
    bool promotes = board[ORIGIN(m)] & PAWN && is_back_rank(TARGET(m));
    return promotes ? letter_of_man(BLACK | promoted_kind(m)) : '\0';
}

static square square_named(const char *name)
{
    uint8_t file = name[0] - 'a', rank = name[1] - '1';
    return file < 8 && rank < 8 ? rank * NORTH + file : NOWHERE;
}

const move *find_coordinates(const char *text)
{
    square from = square_named(text), to = square_named(text + 2);
    const move *end = list_moves();
    for (const move *m = game_moves(); m != end; m++)
        if (TARGET(*m) == to && ORIGIN(*m) == from && promotion_letter(*m) == text[4] && !(text[4] && text[5]))
            return m;
    return NULL;
}

static const char *skip_marks(const char *text)
{
    while (*text && strchr_P(PSTR("x=+#!?-"), *text))
        text++;
    return text;
}

static bool is_same_san(const char *typed, const char *san)
{
    for (;; typed++, san++) {
        typed = skip_marks(typed);
        san = skip_marks(san);
        if ((*typed == '0' ? 'O' : *typed) != *san)
            return false;
        if (!*san)
            return true;
    }
}

static void write_listed(char *san, move m, move *end)
{
    write_and_play(san, m, game_moves(), end);
    take_back();
}

/* Two moves can differ in a mark alone only if one is a pawn's capture, and that keeps its file. */
const move *find_san(const char *text)
{
    char san[SAN_SIZE];
    move *end = list_moves();
    for (const move *m = game_moves(); m != end; m++) {
        write_listed(san, *m, end);
        if (is_same_san(text, san))
            return m;
    }
    return NULL;
}

void write_san(char *san, move m)
{
    write_listed(san, m, list_moves());
}

void say_legal_moves(void)
{
    char san[SAN_SIZE];
    move *end = list_moves();
    SAY("Moves:");
    for (const move *m = game_moves(); m != end; m++) {
        write_listed(san, *m, end);
        SAY(" ");
        say_from_ram(san);
    }
    SAY("\n");
}

void say_coordinates(move m)
{
    square from = ORIGIN(m), to = TARGET(m);
    char text[] = {'a' + FILE_OF(from), '1' + from / NORTH, 'a' + FILE_OF(to), '1' + to / NORTH, promotion_letter(m), 0};
    say_from_ram(text);
}

static uint8_t square_number(square at)
{
    return RANK_OF(at) / 2 + FILE_OF(at);
}

void tell_sketch(move m, const char *san, bool is_own)
{
    player_moved(&(struct played_move){square_number(m.from), square_number(m.to), san, is_own});
}
