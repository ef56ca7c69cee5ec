/* Iterative alpha-beta, with a quiescence search of captures beyond its depth. */
#ifndef SEARCH_H
#define SEARCH_H

#include "position.h"

/* A mate in N plies scores MATE - N. */
enum { MATE = 15000, LEAST_MATE = MATE - 100 };

typedef struct {
    move best;
    int16_t score;
    int8_t depth; /* of the last iteration that ended, and had the RAM for all its plies */
    uint32_t nodes;
} findings;

extern findings found;

/* Chooses among the first `count` of the game's listed moves, at least one, and leaves the result in `found`.
 * Unless `variety` is 0, it seeds a small bonus for each of them, which decides between moves that are nearly equal. */
void think(uint8_t count, int8_t most_depth, uint8_t variety);

/* The caller defines these. The first is asked every few nodes, and the second is told of each finished depth. */
bool must_stop(void);
void depth_finished(void);

#endif
