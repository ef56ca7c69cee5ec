#include "table.h"

#include <string.h>

static struct entry {
    move best;
#if TABLE_HAS_SCORES
    uint16_t check;
    int16_t score;
    int8_t depth;
    uint8_t kind;
#endif
} table[TABLE_SIZE];

INLINE struct entry *slot(const summary *now)
{
#if TABLE_HAS_SCORES
    uint16_t index = 2 * now->key + (us->colour >> 7);
#else
    /* With so few entries, the sum of the pieces' values is key enough. */
    uint8_t index = 2 * (now->placement + (now->placement >> 16)) + (us->colour >> 7);
#endif
    return &table[index % TABLE_SIZE];
}

void clear_table(void)
{
    memset(table, 0, sizeof table);
}

move recall_move(const summary *now)
{
    return slot(now)->best;
}

void remember_move(const summary *now, move best)
{
    slot(now)->best = best;
}

#if TABLE_HAS_SCORES

static uint16_t check_of(const summary *now)
{
    return (now->key >> 16) ^ castling_rights ^ (uint16_t)passed_square << 8;
}

int16_t recall_score(const summary *now, int8_t depth, int16_t beta)
{
    const struct entry *entry = slot(now);
    bool applies = entry->check == check_of(now) && entry->depth >= depth;
    return applies && entry->kind & (entry->score >= beta ? AT_LEAST : AT_MOST) ? entry->score : NO_SCORE;
}

void remember_score(const summary *now, int8_t depth, int16_t score, bound kind)
{
    struct entry *entry = slot(now);
    /* A deeper entry gives way only after several tries, so it serves the next iteration but cannot stay for ever. */
    if (entry->depth > depth + 1 && entry->check != check_of(now))
        entry->depth--;
    else
        *entry = (struct entry){entry->best, check_of(now), score, depth, kind};
}

#endif
