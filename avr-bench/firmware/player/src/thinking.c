#include "thinking.h"

#include "notation.h"
#include "player.h"
#include "text.h"

/* The first depths end so quickly that their lines would fill the serial port's buffer, and the search would wait. */
enum { QUIET_MILLISECONDS = 150 };

static const limits *allowed;
static uint32_t started;

static uint32_t elapsed(void)
{
    return player_millis() - started;
}

static bool has_command(void)
{
    int first = waiting_line();
    if (first != 'i')
        return first >= 0;
    begin_line();
    end_line();
    if (WORD_IS("isready"))
        SAY("readyok\n");
    return false;
}

void wait_for_command(void)
{
    while (!has_command())
        continue;
}

bool must_stop(void)
{
    return elapsed() >= allowed->milliseconds || found.nodes >= allowed->nodes || has_command();
}

static void report(void)
{
    say_number(PSTR("info depth "), found.depth);
    if (found.score >= LEAST_MATE)
        say_number(PSTR(" score mate "), (MATE - found.score + 1) / 2);
    else if (found.score <= -LEAST_MATE)
        say_number(PSTR(" score mate "), -(MATE + found.score) / 2);
    else
        say_number(PSTR(" score cp "), found.score);
    say_number(PSTR(" nodes "), found.nodes);
    say_number(PSTR(" time "), elapsed());
    SAY(" pv ");
    say_coordinates(found.best);
    SAY("\n");
}

void depth_finished(void)
{
    if (allowed->reports && elapsed() >= QUIET_MILLISECONDS)
        report();
}

void think_within(const limits *given)
{
    allowed = given;
    started = player_millis();
    think(given->choices, given->depth, given->variety);
    if (given->reports)
        report();
}
