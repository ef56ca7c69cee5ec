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

INLINE struct entry *slot(void)
{
    return &table[(uint16_t)now->key % TABLE_SIZE];
}

void clear_table(void)
{
    memset(table, 0, sizeof table);
}

move recall_move(void)
{
    return slot()->best;
}

#if TABLE_HAS_SCORES

int16_t recall_score(int8_t depth, int16_t beta)
{
    const struct entry *entry = slot();
    bool applies = entry->check == now->key >> 16 && entry->depth >= depth;
    return applies && entry->kind & (entry->score >= beta ? AT_LEAST : AT_MOST) ? entry->score : NO_SCORE;
}

void remember(move best, int8_t depth, int16_t score, bound kind)
{
    struct entry *entry = slot();
    /* A deeper entry gives way only after several tries, so it serves the next iteration but cannot stay for ever. */
    if (entry->depth > depth + 1 && entry->check != now->key >> 16)
        entry->depth--;
    else
        *entry = (struct entry){best, now->key >> 16, score, depth, kind};
}

#else

int16_t recall_score(int8_t depth, int16_t beta)
{
    (void)depth, (void)beta;
    return NO_SCORE;
}

/* The many nodes of the last ply would crowd out the few that matter. */
void remember(move best, int8_t depth, int16_t score, bound kind)
{
    (void)score;
    if (kind == EXACTLY || (kind == AT_LEAST && depth > 1))
        slot()->best = best;
}

#endif
