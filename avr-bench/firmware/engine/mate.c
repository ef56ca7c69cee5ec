/* The mate-search workload. Only the order of the moves rests on guesses: a mate is denied by trying every move. */
#include "attacks.h"
#include "fen.h"
#include "moves.h"
#include "order.h"
#include "san.h"
#include "status.h"

enum { MAX_MOVES = (MAX_PLIES + 1) / 2 };

/* Positions that the search has moved to. */
static counter nodes;

/* What last worked for each side, by the number of moves that the attacker had left. */
static move last_win[MAX_MOVES + 1];
static move last_escape[MAX_MOVES + 1];

static void visit(move m)
{
    add_to(&nodes, 1);
    play(m);
}

static bool attacker_mates(move *first, uint8_t moves, bool only_checks);

/* Whether every reply lets the attacker mate within `moves`. Checks come first because they leave the attacker few
 * moves, so that an escape is cheap to confirm. The rest is ordered as it is needed: the first reply mostly does. */
static bool defender_is_lost(move *first, uint8_t moves, bool only_checks)
{
    move *end = legal_moves(first);
    if (end == first)
        return in_check();
    move *checks_end = checks_first(first, end);
    for (move *m = first; m != end; m++) {
        move *group_end = m < checks_end ? checks_end : end;
        if (!best_capture_first(m, group_end))
            this_first(m, group_end, last_escape[moves]);
        visit(*m);
        bool is_lost = attacker_mates(end, moves, only_checks);
        take_back();
        if (!is_lost) {
            last_escape[moves] = *m;
            return false;
        }
    }
    return true;
}

/* Whether the side to move can force mate within `moves`. If so, the key is left in `last_win[moves]`. */
static bool attacker_mates(move *first, uint8_t moves, bool only_checks)
{
    move *end = legal_moves(first);
    move *checks_end = checks_first(first, end);
    if (moves == 1 || only_checks)
        end = checks_end;
    this_first(first, checks_end, last_win[moves]);
    this_first(checks_end, end, last_win[moves]);
    for (const move *m = first; m != end; m++) {
        visit(*m);
        bool wins = moves == 1 ? is_mated(end) : defender_is_lost(end, moves - 1, only_checks);
        take_back();
        if (wins) {
            last_win[moves] = *m;
            return true;
        }
    }
    return false;
}

/* Most mates are a series of checks, and a search of checks alone costs a small part of the full one. */
static bool find_mate(move *first, uint8_t moves)
{
    return attacker_mates(first, moves, true) || (moves > 1 && attacker_mates(first, moves, false));
}

/* A reply that holds out for all of the attacker's remaining `moves`. Any reply holds out for one, and since the mate
 * is the shortest, the last reply must if no other does. */
static move longest_defence(move *end, uint8_t moves)
{
    const move *m = move_stack;
    for (; moves > 1 && m + 1 < end; m++) {
        visit(*m);
        bool loses_sooner = find_mate(end, moves - 1);
        take_back();
        if (!loses_sooner)
            break;
    }
    return *m;
}

/* Plays out the shortest mate, of `moves` moves, whose key find_mate has just left in `last_win`. */
static void write_line(char *text, uint8_t moves)
{
    while (status == ENGINE_DONE) {
        text = write_and_play(text, last_win[moves], move_stack, legal_moves(move_stack));
        if (--moves == 0)
            return;
        *text++ = ' ';
        move *end = legal_moves(move_stack);
        move reply = longest_defence(end, moves);
        if (status != ENGINE_DONE)
            return;
        text = write_and_play(text, reply, move_stack, end);
        *text++ = ' ';
        find_mate(move_stack, moves);
    }
}

uint8_t mate(const char *fen, uint8_t depth, report_fn *report)
{
    status = read_fen(fen);
    if (status != ENGINE_DONE)
        return status;
    if (depth > MAX_MOVES)
        return ENGINE_DEPTH_LIMIT;

    nodes = 0;
    for (uint8_t moves = 0; moves <= MAX_MOVES; moves++)
        last_win[moves] = last_escape[moves] = (move){A1, A1};

    char line[MAX_PLIES * SAN_SIZE];
    line[0] = '\0';
    for (uint8_t moves = 1; moves <= depth; moves++) {
        if (find_mate(move_stack, moves)) {
            write_line(line, moves);
            break;
        }
    }
    if (status == ENGINE_DONE)
        report(line, nodes);
    return status;
}
