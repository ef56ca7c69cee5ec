/* What each side attacks. The evaluation draws this map, and the choice of moves reads it. */
#ifndef ATTACK_MAP_H
#define ATTACK_MAP_H

#include "position.h"

/* A byte of marks for each side and square: the kinds that attack it, and how many pieces do. A king only counts.
 * The cheaper the attacker, the higher its bit. A slider also attacks through a friend that slides the same way. */
enum {
    USELESS = 0x01, /* for mobility: an own pawn stands here, or an enemy pawn attacks it */
    ONE_ATTACK = 0x02,
    ATTACK_COUNT = 0x0E,
    BY_QUEEN = 0x10,
    BY_ROOK = 0x20,
    BY_MINOR = 0x40,
    BY_PAWN = 0x80,
};

/* Black's marks take the half of each row of 16 that squares leave free. */
extern uint8_t attack_map[128];

enum { OTHER_HALF = 8 };

/* A square plus this is the index of a colour's marks. An exclusive or with OTHER_HALF gives that of the enemy's. */
INLINE uint8_t half_of(uint8_t colour)
{
    return colour & BLACK ? OTHER_HALF : 0;
}

INLINE uint8_t marks_on(square at, uint8_t half)
{
    return attack_map[(uint8_t)(at ^ half)];
}

/* Starts a new map, with the attacks of all pawns and both kings. */
void mark_pawns_and_kings(void);

/* Each adds one piece's attacks to its side's `marks`, and gives the number of useful squares among them. */
uint8_t mark_knight(uint8_t *marks, square at);
uint8_t mark_diagonals(uint8_t *marks, square at, uint8_t kind_mark);
uint8_t mark_lines(uint8_t *marks, square at, uint8_t kind_mark);

/* Values in pawns, for exchanges. */
enum { PAWN_POINTS = 1, MINOR_POINTS = 3, ROOK_POINTS = 5, QUEEN_POINTS = 10, KING_POINTS = 30 };
extern const uint8_t kind_points[KING + 1] IN_FLASH;

INLINE uint8_t points_of(uint8_t piece)
{
    return FLASH_BYTE(kind_points[piece & KINDS]);
}

/* The points of the cheapest piece among some marks. */
extern const uint8_t cheapest_points[16] IN_FLASH;

INLINE uint8_t cheapest_of(uint8_t marks)
{
    return FLASH_BYTE(cheapest_points[(uint8_t)(marks >> 4)]);
}

/* A guess at the points that `attacker` wins by taking `victim`, from the two sides' marks on that square. */
INLINE int8_t exchange(uint8_t victim, uint8_t attacker, uint8_t attacks, uint8_t defence)
{
    if (defence < ONE_ATTACK)
        return victim;
    /* With more attackers than defenders, the piece that takes back is taken too. */
    if ((int8_t)((defence & ATTACK_COUNT) - (attacks & ATTACK_COUNT)) < 0) {
        uint8_t defender = cheapest_of(defence);
        return defender >= attacker ? victim : victim - attacker + defender;
    }
    return victim - attacker;
}

#endif
