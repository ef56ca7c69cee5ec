#include "uci.h"

#include "hooks.h"
#include "notation.h"
#include "pawns.h"
#include "table.h"
#include "text.h"
#include "thinking.h"
#include "workloads.h"

/* What it takes to notice the time, and to send the last two lines. */
enum { LAG_MILLISECONDS = 25, USUAL_MOVES_TO_GO = 30 };

bool speaks_uci;

/* After a faulty "position", a move for whatever stands on the board would be a wrong one. */
static bool has_lost_position;

static bool read_position(void)
{
    read_word();
    if (WORD_IS("startpos")) {
        new_game();
        read_word();
    } else if (!WORD_IS("fen") || !read_fen_text(fen_space(), FEN_SIZE) || set_up(fen_space()) != ENGINE_DONE) {
        return false;
    }
    while (read_word()) {
        const move *end = list_moves();
        const move *m = find_coordinates(word, game_moves(), end);
        if (!m)
            return false;
        play_in_game(*m, false);
    }
    return true;
}

APART uint32_t less_lag(uint32_t milliseconds)
{
    return milliseconds > 2 * LAG_MILLISECONDS ? milliseconds - LAG_MILLISECONDS : milliseconds / 2;
}

/* Returns whether the move must wait for "stop". */
static bool read_limits(limits *allowed, const move *end)
{
    uint32_t left = UNLIMITED, increment = 0, moves_to_go = USUAL_MOVES_TO_GO;
    bool is_infinite = false, is_restricted = false;
    char side = us == &white ? 'w' : 'b';
    while (read_word()) {
        if (WORD_IS("movetime")) {
            allowed->milliseconds = less_lag(read_number());
        } else if (WORD_IS("nodes")) {
            allowed->nodes = read_number();
        } else if (WORD_IS("depth")) {
            uint32_t depth = read_number();
            allowed->depth = depth < MAX_PLIES ? depth : MAX_PLIES;
        } else if (WORD_IS("movestogo")) {
            moves_to_go = read_number() + 1;
        } else if (WORD_IS("infinite")) {
            is_infinite = true;
        } else if (word[0] == side && strcasecmp_P(word + 1, PSTR("time")) == 0) {
            left = read_number();
        } else if (word[0] == side && strcasecmp_P(word + 1, PSTR("inc")) == 0) {
            increment = read_number();
        } else {
            /* Moves follow "searchmoves". Each goes to the front of the list. */
            move *place = game_moves() + allowed->choices, *named = find_coordinates(word, place, end);
            if (named) {
                move wanted = *named;
                *named = *place;
                *place = wanted;
                allowed->choices++;
            }
            is_restricted |= WORD_IS("searchmoves");
        }
    }
    if (!is_restricted)
        allowed->choices = end - game_moves();
    if (left != UNLIMITED) {
        uint32_t share = left / moves_to_go + increment / 4 * 3;
        share = less_lag(share < left / 2 ? share : left / 2);
        if (share < allowed->milliseconds)
            allowed->milliseconds = share;
    }
    return is_infinite;
}

static void go(void)
{
    limits allowed = {UNLIMITED, UNLIMITED, MAX_PLIES, 0, 0, true};
    bool is_infinite = read_limits(&allowed, list_moves());
    if (has_lost_position || !allowed.choices) {
        SAY("bestmove 0000\n");
        return;
    }
    think_within(&allowed);
    if (is_infinite)
        wait_for_command();
    SAY("bestmove ");
    say_coordinates(found.best);
    SAY("\n");
    tell_sketch(player_moved, found.best, true);
}

bool serve_uci(void)
{
    if (WORD_IS("uci")) {
        SAY("id name boardjudge player\nid author the boardjudge project\nuciok\n");
    } else if (WORD_IS("isready")) {
        SAY("readyok\n");
    } else if (WORD_IS("ucinewgame")) {
        new_game();
        clear_table();
        forget_pawns();
        player_new_game();
        has_lost_position = false;
    } else if (WORD_IS("position")) {
        has_lost_position = !read_position();
        end_line();
        if (has_lost_position)
            SAY("info string that position has a bad FEN or an illegal move\n");
    } else if (speaks_uci && WORD_IS("go")) {
        go();
    } else {
        return false;
    }
    return speaks_uci = true;
}
