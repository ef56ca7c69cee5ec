/* The commands for a person, and the two functions that the sketch calls. */
#include "notation.h"
#include "player.h"
#include "ram.h"
#include "status.h"
#include "text.h"
#include "thinking.h"
#include "uci.h"

enum { HIGHEST_LEVEL = 9, DEEPEST_PERFT = 6 };

static uint8_t level = 5;

static void say_help(void)
{
    SAY("e4, Nf3, O-O, e8=Q or e2e4 plays a move, and I answer it.\n"
        "go       I make the next move\n"
        "new      start again\n"
        "undo     take back your last move\n"
        "board    show the board\n"
        "moves    list the legal moves\n"
        "fen      show the position, or set it with: fen FEN\n"
        "level N  1 to 3: plies; 4 to 9: 0.5 to 16 seconds; 0: no answers\n"
        "perft N  count the move paths of N plies\n"
        "ram      show the memory in use\n");
}

static void say_board(void)
{
    for (int8_t rank = RANK_8; rank >= RANK_1; rank += SOUTH) {
        player_write('1' + rank / NORTH);
        for (uint8_t file = 0; file < 8; file++) {
            player_write(' ');
            player_write(board[rank + file] == EMPTY ? '.' : letter_of_man(board[rank + file]));
        }
        SAY("\n");
    }
    SAY("  a b c d e f g h\n");
    say(us == &white ? PSTR("White to move.\n") : PSTR("Black to move.\n"));
}

/* Says how the game has ended, if it has. */
static bool announce_ending(void)
{
    switch (game_ending()) {
    case IN_PLAY: return false;
    case CHECKMATE: say(us == &white ? PSTR("0-1, checkmate.\n") : PSTR("1-0, checkmate.\n")); break;
    case STALEMATE: SAY("1/2-1/2, stalemate.\n"); break;
    case REPETITION: SAY("1/2-1/2, threefold repetition.\n"); break;
    case FIFTY_MOVE_RULE: SAY("1/2-1/2, fifty-move rule.\n"); break;
    case INSUFFICIENT_MATERIAL: SAY("1/2-1/2, insufficient material.\n"); break;
    }
    return true;
}

static void announce_and_play(move m, bool is_own)
{
    char san[SAN_SIZE];
    write_san(san, m);
    say_number(is_own ? PSTR("I play ") : PSTR("You play "), move_number);
    say(us == &white ? PSTR(". ") : PSTR("... "));
    say_from_ram(san);
    SAY("\n");
    play_in_game(m);
    tell_sketch(m, san, is_own);
}

static void make_own_move(void)
{
    if (announce_ending())
        return;
    bool is_timed = level > 3 || level == 0;
    uint32_t milliseconds = level > 3 ? 500UL << (level - 4) : 1000;
    think_within(&(limits){is_timed ? milliseconds : UNLIMITED, UNLIMITED, is_timed ? MAX_PLIES : level, false});
    announce_and_play(found.best, true);
    announce_ending();
}

static void take_move(void)
{
    end_line();
    const move *m = find_coordinates(word);
    if (!m && !(m = find_san(word))) {
        say_from_ram(word);
        SAY(" is neither a legal move nor a command. Try moves, or help.\n");
        return;
    }
    move chosen = *m;
    if (announce_ending())
        return;
    announce_and_play(chosen, false);
    if (level)
        make_own_move();
    else
        announce_ending();
}

static void serve_fen(void)
{
    char *fen = fen_space();
    uint8_t result = !read_fen_text(fen, FEN_SIZE) ? ENGINE_BAD_FEN : *fen ? set_up(fen) : ENGINE_DONE;
    if (result == ENGINE_BAD_FEN) {
        SAY("That is not a FEN. Type fen alone to see one.\n");
    } else if (result != ENGINE_DONE) {
        SAY("That position cannot arise in a game.\n");
    } else {
        write_fen(fen_space());
        say_from_ram(fen_space());
        SAY("\n");
    }
}

static void serve_level(void)
{
    uint32_t wanted = read_number();
    if (wanted > HIGHEST_LEVEL || (!wanted && word[0] && !WORD_IS("0")))
        SAY("The levels are 0 to 9. ");
    else if (word[0])
        level = wanted;
    say_number(PSTR("Level "), level);
    SAY(".\n");
}

static void serve_undo(void)
{
    if (!undo_in_game()) {
        SAY("I remember no earlier move.\n");
        return;
    }
    if (level)
        undo_in_game();
    say_board();
}

static void count_paths(move *first, uint8_t plies, counter *paths)
{
    move *end = legal_moves(first);
    if (plies == 1)
        add_to(paths, end - first);
    for (; plies > 1 && first != end; first++) {
        play(*first);
        count_paths(end, plies - 1, paths);
        take_back();
    }
}

static void serve_perft(void)
{
    uint32_t plies = read_number(), started = player_millis();
    if (plies < 1 || plies > DEEPEST_PERFT) {
        SAY("Give 1 to 6 plies, as in: perft 3\n");
        return;
    }
    counter paths = 0;
    count_paths(game_moves(), plies, &paths);
    if (status != ENGINE_DONE || paths > INT32_MAX) {
        SAY("That is more than I have room for. Give fewer plies.\n");
    } else {
        say_number(PSTR(""), paths);
        say_number(PSTR(" paths in "), player_millis() - started);
        SAY(" ms\n");
    }
    status = ENGINE_DONE;
}

void player_begin(void)
{
    paint_free_ram();
    new_game();
    SAY("boardjudge player. Type a move, such as e4, or help.\n");
}

void player_serve(void)
{
    begin_line();
    if (serve_uci()) {
    } else if (WORD_IS("help")) {
        say_help();
    } else if (WORD_IS("new")) {
        speaks_uci = false;
        new_game();
        say_board();
    } else if (WORD_IS("go")) {
        end_line();
        make_own_move();
    } else if (WORD_IS("undo")) {
        serve_undo();
    } else if (WORD_IS("board")) {
        say_board();
    } else if (WORD_IS("moves")) {
        say_legal_moves();
    } else if (WORD_IS("fen")) {
        serve_fen();
    } else if (WORD_IS("level")) {
        serve_level();
    } else if (WORD_IS("perft")) {
        serve_perft();
    } else if (WORD_IS("ram")) {
        report_ram();
    } else if (!speaks_uci && !WORD_IS("stop")) {
        take_move();
    }
    end_line();
}
