/* All that passes between the sketch and the chess. */
#ifndef PLAYER_H
#define PLAYER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct played_move {
    uint8_t from, to; /* a1 is 0, b1 is 1 and h8 is 63. Castling gives the king's squares. */
    const char *san;  /* such as "Nxe5+" or "O-O" */
    bool is_own;      /* whether the player chose it, and not its opponent */
};

/* Sets up a game and greets the user. */
void player_begin(void);

/* Waits for one line of input, and obeys it. */
void player_serve(void);

/* The sketch defines the rest. */

/* The next byte of input. If there is none yet, it waits or gives -1. */
int player_read(bool wait);
void player_write(char byte);
uint32_t player_millis(void);

/* Called after each move that a person types, and each move that the player announces. */
void player_moved(const struct played_move *move);

#ifdef __cplusplus
}
#endif

#endif
