/* All that passes between the sketch and the chess. */
#ifndef PLAYER_H
#define PLAYER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Squares are numbered: a1 is 0, b1 is 1 and h8 is 63. */
enum { NO_SQUARE = 64 };

struct played_move {
    uint8_t from, to;           /* castling gives the king's squares */
    const char *san;            /* such as "Nxe5+" or "O-O" */
    bool is_own;                /* whether the player chose it, and not its opponent */
    uint8_t captured;           /* the square of the piece taken, or NO_SQUARE. En passant, it is not `to`. */
    uint8_t rook_from, rook_to; /* in castling, and otherwise NO_SQUARE */
    char piece;                 /* what moves, as in a FEN: 'N' is a white knight, and 'p' a black pawn */
    char victim, promotion;     /* likewise, what is taken and what a pawn becomes, or 0 */
};

enum ending { IN_PLAY, CHECKMATE, RESIGNATION, STALEMATE, REPETITION, FIFTY_MOVE_RULE, INSUFFICIENT_MATERIAL };
enum result { WHITE_WINS, BLACK_WINS, DRAWN };

/* Sets up a game and greets the user. */
void player_begin(void);

/* Waits for one line of input, and obeys it. */
void player_serve(void);

/* The piece on a square, as in a FEN, or 0 if it is empty. */
char player_piece_at(uint8_t at);

/* The sketch defines these three. */

/* The next byte of input. If there is none yet, it waits or gives -1. */
int player_read(bool wait);
void player_write(char byte);
uint32_t player_millis(void);

/* The sketch may define these hooks. Under UCI, only `ucinewgame` and the player's own moves are reported. */

/* A person has typed a move, or the player has announced one. `player_piece_at` still shows the board before it. */
void player_moved(const struct played_move *move);

/* A move has been taken back. It is described as it was played. */
void player_undid(const struct played_move *move);

/* A game starts: at power-on, or after `new` or `fen FEN`. */
void player_new_game(void);

void player_game_over(enum result result, enum ending reason);

#ifdef __cplusplus
}
#endif

#endif
