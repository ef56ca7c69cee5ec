#include "evaluate.h"

#include <string.h>

/* The terms other than placement seldom come to more than this. */
enum { LAZY_MARGIN = 100 };
enum { NO_PAWN = 7, WINNING_LEAD = 300 };

/* The rank of a side's rearmost pawn on each file, from that side. There is a spare file at each edge. */
typedef uint8_t rear_ranks[10];

#ifdef TUNING
int term_uses[WEIGHT_COUNT];
#define TERM(term) (term_uses[term] += side == us ? 1 : -1, weight(term))
#else
#define TERM(term) weight(term)
#endif

/* An exclusive or with this turns a square so that the side plays up the board. */
INLINE uint8_t turn_of(const army *side)
{
    return side->colour == WHITE ? 0 : RANK_8;
}

INLINE uint8_t gap(uint8_t one, uint8_t other)
{
    return one > other ? one - other : other - one;
}

INLINE uint8_t distance(square one, square other)
{
    uint8_t files = gap(FILE_OF(one), FILE_OF(other)), ranks = gap(RANK_OF(one), RANK_OF(other)) / NORTH;
    return files > ranks ? files : ranks;
}

static void find_rear_ranks(const army *side, uint8_t *rear)
{
    memset(rear, NO_PAWN, sizeof(rear_ranks));
    uint8_t turn = turn_of(side);
    const square *pawn = side->pawns;
    for (uint8_t left = side->pawn_count; left; left--) {
        square at = *pawn++ ^ turn;
        uint8_t *file = &rear[1 + FILE_OF(at)], rank = at >> 4;
        if (rank < *file)
            *file = rank;
    }
}

static pair pawn_terms(const army *side, square enemy_king, const uint8_t *own, const uint8_t *enemy)
{
    pair sum = 0;
    uint8_t turn = turn_of(side);
    const square *pawn = side->pawns;
    for (uint8_t left = side->pawn_count; left; left--) {
        square at = *pawn++;
        uint8_t rank = (uint8_t)(at ^ turn) >> 4, level = 7 - rank;
        const uint8_t *friends = own + FILE_OF(at), *foes = enemy + FILE_OF(at);
        if (friends[0] == NO_PAWN && friends[2] == NO_PAWN)
            sum += TERM(ISOLATED_PAWN);
        if (friends[1] != rank)
            sum += TERM(DOUBLED_PAWN);
        if (foes[1] < level || foes[0] < level || foes[2] < level)
            continue;
        sum += TERM(PASSED_PAWN + rank);
        if (rank >= 3) {
            square ahead = at + side->forward;
            sum += TERM(PASSER_TO_OWN_KING + distance(ahead, side->king));
            sum += TERM(PASSER_TO_ENEMY_KING + distance(ahead, enemy_king));
            if (board[ahead] != EMPTY)
                sum += TERM(BLOCKED_PASSER);
        }
    }
    return sum;
}

static pair officer_terms(const army *side, square enemy_king, const uint8_t *own, const uint8_t *enemy)
{
    pair sum = 0;
    uint8_t bishops = 0, pawn = side->colour | PAWN;
    const square *officer = side->officers;
    for (uint8_t left = side->officer_count; left; left--) {
        square at = *officer++;
        uint8_t kind = board[at] & KINDS;
        if (kind == ROOK) {
            if (own[1 + FILE_OF(at)] == NO_PAWN)
                sum += TERM(enemy[1 + FILE_OF(at)] == NO_PAWN ? ROOK_ON_OPEN_FILE : ROOK_ON_HALF_OPEN_FILE);
        } else if (kind == BISHOP) {
            const uint8_t *ahead = &board[at] + side->forward;
            if (ahead[FILE_OF(at) < 4 ? EAST : WEST] == pawn)
                sum += TERM(BISHOP_BEHIND_PAWN);
            if (++bishops == 2)
                sum += TERM(BISHOP_PAIR);
        } else {
            sum += TERM((kind == QUEEN ? QUEEN_TO_ENEMY_KING : KNIGHT_TO_ENEMY_KING) + distance(at, enemy_king));
        }
    }
    uint8_t file = FILE_OF(side->king);
    const uint8_t *shelter = own + (file == 0 ? 1 : file == 7 ? 6 : file);
    for (uint8_t left = 3; left; left--, shelter++)
        sum += TERM(SHELTER + *shelter);
    return sum;
}

static pair structure(void)
{
    rear_ranks ours, theirs;
    find_rear_ranks(us, ours);
    find_rear_ranks(them, theirs);
    return pawn_terms(us, them->king, ours, theirs) + officer_terms(us, them->king, ours, theirs)
        - pawn_terms(them, us->king, theirs, ours) - officer_terms(them, us->king, theirs, ours) + weight(TEMPO);
}

int16_t blend(pair both)
{
    uint8_t phase = now->phase < FULL_PHASE ? now->phase : FULL_PHASE;
    int16_t end = END_OF(both), difference = MIDDLE_OF(both) - end;
    /* Dividing first keeps the product within 16 bits, at the cost of a few centipawns. */
    return end + (difference >> 3) * phase / (FULL_PHASE / 8);
}

/* Officers in the usual points: 3, 3, 5 and 9. */
static uint8_t points_of(const army *side)
{
    uint8_t points = 0;
    for (uint8_t i = 0; i < side->officer_count; i++) {
        uint8_t kind = board[side->officers[i]] & KINDS;
        points += kind == QUEEN ? 9 : kind == ROOK ? 5 : 3;
    }
    return points;
}

/* Corrects the lead of a side when one of the two has no pawn left. */
static int16_t without_pawns(int16_t lead, const army *ahead, const army *behind)
{
    uint8_t points = points_of(ahead);
    bool only_knights = points == 6 && board[ahead->officers[0]] & board[ahead->officers[1]] & KNIGHT;
    if (!ahead->pawn_count && (points <= points_of(behind) + 3 || only_knights))
        return lead / 16;
    if (behind->pawn_count || lead < WINNING_LEAD)
        return lead;
    /* A mate lies beyond the search, so the score must lead to it: their king to a corner, and ours near it. */
    uint8_t file = FILE_OF(behind->king), rank = behind->king >> 4;
    uint8_t off_centre = gap(2 * file, 7) + gap(2 * rank, 7);
    uint8_t apart = gap(file, FILE_OF(ahead->king)) + gap(rank, ahead->king >> 4);
    return lead + 8 * off_centre + 10 * (14 - apart);
}

int16_t evaluate(int16_t alpha, int16_t beta)
{
    bool both_have_pawns = white.pawn_count && black.pawn_count;
    int16_t score = blend(now->placement);
    /* Passed pawns are worth more than the margin once the officers are few. */
    bool is_rough = both_have_pawns && now->phase > 8 && (score >= beta + LAZY_MARGIN || score <= alpha - LAZY_MARGIN);
    if (!is_rough)
        score = blend(now->placement + structure());
    if (!both_have_pawns)
        score = score > 0 ? without_pawns(score, us, them) : -without_pawns(-score, them, us);
    /* A lead fades as the fifty moves run out, so the side ahead looks for a pawn's move or a capture. */
    if (now->clock > 16)
        score -= score / 16 * (now->clock / 16);
    return score;
}
