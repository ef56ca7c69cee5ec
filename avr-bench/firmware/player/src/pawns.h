/* What depends on the pawns alone. They seldom move, so it is cached. */
#ifndef PAWNS_H
#define PAWNS_H

#include "position.h"

typedef struct {
    uint8_t files;    /* a bit for each file that has a pawn */
    uint8_t passers;  /* and for each that has a passed one */
    uint8_t on_light; /* how many stand on light squares */
} pawn_facts;

typedef struct {
    uint16_t key;
    pair score; /* for White */
    pawn_facts white, black;
} pawn_structure;

extern const uint8_t file_bits[8] IN_FLASH;

INLINE uint8_t file_bit(square at)
{
    return FLASH_BYTE(file_bits[FILE_OF(at)]);
}

INLINE bool is_light(square at)
{
    return (at ^ at >> 4) & 1;
}

/* Two structures can share a key, so the result may, very rarely, be that of another. */
const pawn_structure *look_up_pawns(uint16_t key);

void forget_pawns(void);

#endif
