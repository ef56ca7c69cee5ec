/* The game so far: its position, what is needed to see repetitions and to undo, and whether it is over. */
#ifndef GAME_H
#define GAME_H

#include "moves.h"
#include "player.h"
#include "position.h"

/* The longest FEN, with its NUL. */
enum { FEN_SIZE = 96 };

extern summary position;
extern uint16_t move_number;

void new_game(void);

/* Starts a game from a FEN, and returns a status as read_fen does. After a refusal, the game is as it was. */
uint8_t set_up(const char *fen);

/* Room for a FEN, which lasts until moves are next listed. */
char *fen_space(void);
void write_fen(char *text);

/* Lists the legal moves from game_moves() on, and returns their end. Call it first: it may move that start. */
move *list_moves(void);
move *game_moves(void);

/* `is_own` says that the player chose the move. */
void play_in_game(move m, bool is_own);

/* Takes back the last move. Returns false if no earlier position is remembered. */
bool undo_in_game(move *undone, bool *was_own);

enum ending game_ending(void);

char letter_of_man(uint8_t man);

#endif
