/* Types any bytes at the player's serial port, to try its readers of commands, FEN, SAN and UCI. */
#include <strings.h>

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
void paint_free_ram(void) {}
void report_ram(void) {}

static void type(const void *bytes, size_t size)
{
    for (input = bytes, input_end = input + size; input != input_end;)
        player_serve();
}

static bool has_perft(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + 5 <= size; at++)
        if (strncasecmp((const char *)bytes + at, "perft", 5) == 0)
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* A deep perft takes seconds, and cannot be stopped. */
    if (has_perft(bytes, size))
        return -1;
    player_begin();
    type("\nnew\nlevel 1\n", 13);
    type(bytes, size);
    return 0;
}
