/* The player as a UCI engine for the host, with a clock that runs as an Uno's would.

   The linker's --wrap sends the costly calls through here, and each adds its usual cycles on the chip to the clock.
   So a game at a second a move takes a fraction of a second, and repeats exactly. A search cannot be interrupted. */
#include <stdio.h>
#include <stdlib.h>

#include "captures.h"
#include "evaluate.h"
#include "moves.h"
#include "ordering.h"
#include "player.h"
#include "ram.h"

enum { CYCLES_A_MILLISECOND = 16000 };

static uint64_t cycles;

#define WRAP(type, name, parameters) \
    type __real_##name parameters; \
    type __wrap_##name parameters

WRAP(void, make, (summary *now, move m))
{
    cycles += 1450 + 10 * now->reversible;
    __real_make(now, m);
}

WRAP(int16_t, evaluate, (summary *now))
{
    cycles += now->phase > 8 ? 2500 : 1300;
    cycles += 500 * (white.officer_count + black.officer_count) + 130 * (white.pawn_count + black.pawn_count);
    return __real_evaluate(now);
}

WRAP(uint8_t, list_captures, (move *first, int16_t needed, bool has_map))
{
    cycles += has_map ? 1000 : 1400;
    return __real_list_captures(first, needed, has_map);
}

WRAP(void, select_moves, (selection *choice, const summary *now, move *first, move *end))
{
    __real_select_moves(choice, now, first, end);
    cycles += 1500 + 270 * (end - first) + 150 * choice->kept;
}

uint32_t player_millis(void)
{
    return cycles / CYCLES_A_MILLISECOND;
}

int player_read(bool wait)
{
    if (!wait)
        return -1;
    fflush(stdout);
    int byte = getchar();
    if (byte == EOF)
        exit(EXIT_SUCCESS);
    return byte;
}

void player_write(char byte)
{
    putchar(byte);
}

void paint_free_ram(void)
{
}

void report_ram(void)
{
}

int main(void)
{
    player_begin();
    for (;;)
        player_serve();
}
