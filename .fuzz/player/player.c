/* Types any bytes at the player's serial port, to try its readers of commands, FEN, SAN and UCI. */
#define _GNU_SOURCE
#include <string.h>

#include "player.h"
#include "ram.h"

static const uint8_t *input, *input_end;

/* After the input comes "stop", again and again. */
int player_read(bool wait)
{
    static unsigned beyond;
    (void)wait;
    if (input == input_end)
        return "\nstop"[beyond++ % 5];
    beyond = 0;
    return *input++;
}

uint32_t player_millis(void)
{
    static uint32_t now;
    return now += 100;
}

void player_write(char byte) { (void)byte; }
void player_moved(const struct played_move *move) { (void)move; }
void paint_free_ram(void) {}
void report_ram(void) {}

static void type(const void *bytes, size_t size)
{
    for (input = bytes, input_end = input + size; input != input_end;)
        player_serve();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* A deep perft takes seconds, and cannot be stopped. */
    if (memmem(bytes, size, "perft", 5))
        return -1;
    player_begin();
    type("\nnew\nlevel 1\n", 13);
    type(bytes, size);
    return 0;
}
