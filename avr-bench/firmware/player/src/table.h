/* What earlier searches found. An Uno keeps only best moves, and a Mega their scores too. */
#ifndef TABLE_H
#define TABLE_H

#include "position.h"

typedef enum { AT_MOST = 1, AT_LEAST = 2, EXACTLY = AT_MOST | AT_LEAST } bound;

enum { NO_SCORE = INT16_MIN };

void clear_table(void);

/* The move may be that of another position. */
move recall_move(const summary *now);
void remember_move(const summary *now, move best);

#if TABLE_HAS_SCORES
/* A score that settles whether the position reaches `beta` at this depth, or NO_SCORE. */
int16_t recall_score(const summary *now, int8_t depth, int16_t beta);
void remember_score(const summary *now, int8_t depth, int16_t score, bound kind);
#endif

#endif
