/* Reading positions in Forsyth-Edwards Notation. */
#ifndef FEN_H
#define FEN_H

#include <stdint.h>

/* Sets up the board. The two move counters may be left out, as in EPD, and are ignored.
 * Returns ENGINE_DONE, ENGINE_BAD_FEN or ENGINE_ILLEGAL_POSITION. */
uint8_t read_fen(const char *fen);

#endif
