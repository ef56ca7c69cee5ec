#include "pawns.h"

#include <string.h>

#include "terms.h"

const uint8_t file_bits[8] IN_FLASH = {1, 2, 4, 8, 16, 32, 64, 128};

static pawn_structure cache[PAWN_CACHE_SIZE];

enum { NO_PAWN = 7 };

/* The rank of a side's rearmost pawn on each file, from that side. There is a spare file at each edge. */
typedef uint8_t rear_ranks[10];

APART void find_rear_ranks(const army *side, uint8_t *rear)
{
    memset(rear, NO_PAWN, sizeof(rear_ranks));
    uint8_t turn = turn_of(side->colour);
    const square *pawn = side->pawns;
    for (uint8_t left = side->pawn_count; left; left--) {
        square at = *pawn++ ^ turn;
        uint8_t *file = &rear[1 + FILE_OF(at)], rank = at >> 4;
        if (rank < *file)
            *file = rank;
    }
}

APART uint8_t *pawn_terms(uint8_t *terms, const army *side, const uint8_t *own, const uint8_t *enemy, pawn_facts *facts)
{
    uint8_t turn = turn_of(side->colour), friend = side->colour | PAWN, files = 0, passers = 0, on_light = 0;
    for (uint8_t i = side->pawn_count; i--;) {
        square at = side->pawns[i];
        uint8_t rank = (uint8_t)(at ^ turn) >> 4, level = 7 - rank, bit = file_bit(at);
        if (files & bit)
            *terms++ = DOUBLED_PAWN;
        files |= bit;
        on_light += is_light(at);

        const uint8_t *foes = enemy + FILE_OF(at);
        bool is_unopposed = foes[1] >= level;
        if (is_unopposed && foes[0] >= level && foes[2] >= level) {
            passers |= bit;
            *terms++ = PASSED_PAWN + rank;
        }
        const uint8_t *friends = own + FILE_OF(at);
        uint8_t rearmost = friends[0] < friends[2] ? friends[0] : friends[2];
        if (rearmost > rank) {
            *terms++ = (rearmost == NO_PAWN ? ISOLATED_PAWN : BACKWARD_PAWN) + is_unopposed;
            continue;
        }
        if (board[at + EAST] == friend)
            *terms++ = PAWNS_ABREAST + rank;
        const uint8_t *behind = &board[(uint8_t)(at - side->forward)];
        if (behind[WEST] == friend || behind[EAST] == friend)
            *terms++ = DEFENDED_PAWN + rank;
    }
    *facts = (pawn_facts){files, passers, on_light};
    return terms;
}

APART void study_pawns(pawn_structure *entry)
{
    rear_ranks whites, blacks;
    find_rear_ranks(&white, whites);
    find_rear_ranks(&black, blacks);
    entry->score = total_of(&white, pawn_terms(scratch, &white, whites, blacks, &entry->white));
    entry->score -= total_of(&black, pawn_terms(scratch, &black, blacks, whites, &entry->black));
}

const pawn_structure *look_up_pawns(uint16_t key)
{
    pawn_structure *entry = &cache[(uint8_t)key % PAWN_CACHE_SIZE];
    PIN(entry);
    if (entry->key != key) {
        entry->key = key;
        study_pawns(entry);
    }
    return entry;
}

/* An entry of zeros is right for the board with no pawns, whose key is 0. */
void forget_pawns(void)
{
    memset(cache, 0, sizeof cache);
}
