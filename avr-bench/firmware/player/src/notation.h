/* Moves as text, for the game's position: coordinates for UCI, and SAN for a person. */
#ifndef NOTATION_H
#define NOTATION_H

#include "game.h"
#include "san.h"

/* Each gives the legal move that `text` names, or NULL. SAN may lack its "x", "=" and "+". */
const move *find_coordinates(const char *text);
const move *find_san(const char *text);

void say_coordinates(move m);
void say_legal_moves(void);

/* `san` has SAN_SIZE bytes. */
void write_san(char *san, move m);

/* Calls the sketch's hook. */
void tell_sketch(move m, const char *san, bool is_own);

#endif
