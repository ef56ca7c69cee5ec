/* The commands for a person, and the two functions that the sketch calls. */
#include "hooks.h"
#include "notation.h"
#include "player.h"
#include "ram.h"
#include "status.h"
#include "text.h"
#include "thinking.h"
#include "uci.h"

enum { USUAL_LEVEL = 5, HIGHEST_LEVEL = 9, DEEPEST_PERFT = 6 };

static uint8_t level = USUAL_LEVEL;
static bool is_flipped, has_resigned;

/* Stirred by the time at which each line arrives, so that games differ. */
static uint8_t seed;

static void say_help(void)
{
    SAY("e4, Nf3, O-O, e8=Q or e2e4 plays a move.\n"
        "go: I move. hint, undo, resign, new\n"
        "board, flip, moves, fen, fen FEN\n"
        "level 1-3: plies; 4-9: 0.5 to 16 s; 0: I do not answer\n"
        "perft N: count move paths. ram: show memory\n");
}

static void say_board(void)
{
    uint8_t turn = is_flipped ? 7 : 0;
    for (uint8_t row = 0; row <= 8; row++) {
        uint8_t rank = (7 - row) ^ turn;
        player_write(row < 8 ? '1' + rank : ' ');
        for (uint8_t column = 0; column < 8; column++) {
            uint8_t file = column ^ turn;
            char letter = row < 8 ? player_piece_at(8 * rank + file) : 'a' + file;
            player_write(' ');
            player_write(letter ? letter : '.');
        }
        SAY("\n");
    }
}

/* Says how the game has ended, if it has. `is_news` tells the sketch too. */
static bool announce_ending(bool is_news)
{
    enum ending reason = has_resigned ? RESIGNATION : game_ending();
    if (reason == IN_PLAY)
        return false;
    enum result result = reason > RESIGNATION ? DRAWN : us == &white ? BLACK_WINS : WHITE_WINS;
    say(result == DRAWN ? PSTR("1/2-1/2, ") : result == WHITE_WINS ? PSTR("1-0, ") : PSTR("0-1, "));
    say(reason == CHECKMATE          ? PSTR("checkmate")
        : reason == RESIGNATION      ? PSTR("resignation")
        : reason == STALEMATE        ? PSTR("stalemate")
        : reason == REPETITION       ? PSTR("threefold repetition")
        : reason == FIFTY_MOVE_RULE  ? PSTR("fifty-move rule")
                                     : PSTR("insufficient material"));
    SAY(".\n");
    if (is_news)
        player_game_over(result, reason);
    return true;
}

/* Shows the board and the state of the game. Returns whether the game goes on. */
static bool show_game(bool is_news)
{
    say_board();
    if (announce_ending(is_news))
        return false;
    say(us == &white ? PSTR("White to move.\n") : PSTR("Black to move.\n"));
    return true;
}

static void announce(const char *label, move m)
{
    say_number(label, move_number);
    say(us == &white ? PSTR(". ") : PSTR("... "));
    say_san(m);
    SAY("\n");
}

static bool announce_and_play(move m, bool is_own)
{
    announce(is_own ? PSTR("I play ") : PSTR("You play "), m);
    tell_sketch(player_moved, m, is_own);
    play_in_game(m, is_own);
    return show_game(true);
}

/* The game must not be over. */
static move choose_move(uint8_t at_level)
{
    bool is_timed = at_level > 3;
    limits allowed = {UNLIMITED, UNLIMITED, is_timed ? MAX_PLIES : at_level, 0, seed ? seed : 1, false};
    if (is_timed)
        allowed.milliseconds = 500U << (at_level - 4);
    const move *end = list_moves();
    allowed.choices = end - game_moves();
    think_within(&allowed);
    return found.best;
}

static void make_own_move(void)
{
    announce_and_play(choose_move(level ? level : USUAL_LEVEL), true);
}

static void take_move(void)
{
    join_words();
    if (announce_ending(false))
        return;
    move typed;
    uint8_t count = find_typed(word, &typed);
    if (count == 1) {
        if (announce_and_play(typed, false) && level)
            make_own_move();
        return;
    }
    say_from_ram(word);
    if (count) {
        SAY(" could be:");
        say_moves(word);
    } else {
        SAY(" is neither a legal move nor a command. Try moves, or help.\n");
    }
}

static void begin_game(void)
{
    has_resigned = speaks_uci = false;
    player_new_game();
}

static void serve_fen(void)
{
    char *fen = fen_space();
    bool fits = read_fen_text(fen, FEN_SIZE), is_given = *fen;
    uint8_t result = !fits ? ENGINE_BAD_FEN : is_given ? set_up(fen) : ENGINE_DONE;
    if (result == ENGINE_BAD_FEN) {
        SAY("That is not a FEN. Type fen alone to see one.\n");
    } else if (result != ENGINE_DONE) {
        SAY("That position cannot arise in a game.\n");
    } else {
        if (is_given)
            begin_game();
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

/* Takes back a resignation, or else the person's last move and the player's answer to it. */
static void serve_undo(void)
{
    bool has_undone = has_resigned, was_own = !has_resigned;
    has_resigned = false;
    for (move m; was_own && undo_in_game(&m, &was_own); was_own &= level != 0) {
        has_undone = true;
        announce(PSTR("Taken back: "), m);
        tell_sketch(player_undid, m, was_own);
    }
    if (has_undone)
        show_game(false);
    else
        SAY("I remember no earlier move.\n");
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
    begin_game();
    SAY("boardjudge player. Type a move, such as e4, or help.\n");
}

/* Skips the rest of the line, which would cut a search short. If the game is over, it says so. */
static bool is_in_play(void)
{
    end_line();
    return !announce_ending(false);
}

void player_serve(void)
{
    begin_line();
    seed = 5 * seed + 1 + player_millis();
    if (HAS_UCI && serve_uci()) {
    } else if (WORD_IS("help")) {
        say_help();
    } else if (WORD_IS("new")) {
        new_game();
        begin_game();
        show_game(false);
    } else if (WORD_IS("go")) {
        if (is_in_play())
            make_own_move();
    } else if (WORD_IS("hint")) {
        if (is_in_play())
            announce(PSTR("Try "), choose_move(level > USUAL_LEVEL ? level : USUAL_LEVEL));
    } else if (WORD_IS("resign")) {
        if (is_in_play()) {
            has_resigned = true;
            announce_ending(true);
        }
    } else if (WORD_IS("undo")) {
        serve_undo();
    } else if (WORD_IS("board")) {
        show_game(false);
    } else if (WORD_IS("flip")) {
        is_flipped = !is_flipped;
        show_game(false);
    } else if (WORD_IS("moves")) {
        SAY("Moves:");
        say_moves(NULL);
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
