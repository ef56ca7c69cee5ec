/* Iterative alpha-beta, with a quiescence search of captures beyond its depth. */
#ifndef SEARCH_H
#define SEARCH_H

#include "position.h"

/* A mate in N plies scores MATE - N. */
enum { MATE = 15000, LEAST_MATE = MATE - 100 };

typedef struct {
    move best;
    int16_t score;
    int8_t depth;
    uint32_t nodes;
} findings;

extern findings found;

/* Searches the game's position, which must have a legal move, and leaves the result in `found`. */
void think(int8_t most_depth);

/* The caller defines these. The first is asked every few nodes, and the second is told of each finished depth. */
bool must_stop(void);
void depth_finished(void);

#endif
