/* Writing moves in Standard Algebraic Notation. */
#ifndef SAN_H
#define SAN_H

#include "play.h"

/* The longest moves, such as "Qa1xb2+" and "exd8=Q#", with the NUL or space that follows. */
enum { SAN_SIZE = 8 };

/* Writes `m`, one of the legal moves listed from `first` to `end`, and plays it. Returns the address of the NUL. */
char *write_and_play(char *text, move m, const move *first, move *end);

#endif
