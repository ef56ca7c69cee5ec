#include "terms.h"

uint8_t scratch[SCRATCH_SIZE];

pair total_of(const army *side, const uint8_t *end)
{
    (void)side;
    int16_t middle = 0, endgame = 0;
    const uint8_t *term = scratch;
    for (uint8_t left = end - term; left; left--) {
        CONSTANT int8_t *both = weights[*term++];
        middle += *both++;
        endgame += *both;
    }
    return pair_of(middle, endgame);
}
