/* What earlier searches found, by the position's key. An Uno has room for a few moves; a Mega keeps scores too. */
#ifndef TABLE_H
#define TABLE_H

#include "position.h"

enum { NO_SCORE = INT16_MIN };
typedef enum { AT_MOST = 1, AT_LEAST = 2, EXACTLY = AT_MOST | AT_LEAST } bound;

void clear_table(void);

/* A move that was best here, or in another position that shares the slot: it need not be legal. */
move recall_move(void);

/* A score that settles a search of this depth around `beta`, or NO_SCORE. */
int16_t recall_score(int8_t depth, int16_t beta);

void remember(move best, int8_t depth, int16_t score, bound kind);

#endif
