/* Whether a position that has been set up is one that the engine may search. */
#ifndef LEGALITY_H
#define LEGALITY_H

#include <stdbool.h>

bool is_legal_position(void);

#endif
