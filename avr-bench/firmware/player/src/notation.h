/* Moves as text, for the game's position: coordinates for UCI, and SAN or coordinates for a person. */
#ifndef NOTATION_H
#define NOTATION_H

#include "game.h"
#include "san.h"

bool is_promotion(move m);

/* The move of a list that `text` names exactly as UCI does, or NULL. */
move *find_coordinates(const char *text, move *first, const move *end);

/* Counts the legal moves that a person may mean by `text`, and gives one of them. */
uint8_t find_typed(const char *text, move *meant);

/* Lists the moves that `text` may mean, or all the legal moves if it is NULL. */
void say_moves(const char *text);

void say_coordinates(move m);
void say_san(move m);

/* `san` has SAN_SIZE bytes. */
void write_san(char *san, move m);

#endif
