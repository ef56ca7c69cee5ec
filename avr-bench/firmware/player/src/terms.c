#include "terms.h"

uint8_t scratch[SCRATCH_SIZE];

pair total_of(const army *side, const uint8_t *end)
{
    (void)side;
    int16_t middle = 0, endgame = 0;
    for (const uint8_t *term = scratch; term != end;) {
        CONSTANT int8_t *both = weights[*term++];
        middle += *both++;
        endgame += *both;
    }
    return PAIR(middle, endgame);
}
