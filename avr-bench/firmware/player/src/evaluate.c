#include "evaluate.h"

#include "attack_map.h"
#include "pawns.h"
#include "terms.h"

enum { WINNING_LEAD = 300 };

/* What covers a king on one file. */
enum shelter { PAWN_NEXT, PAWN_NEAR, PAWN_FAR, HALF_OPEN_FILE, OPEN_FILE, SHELTERS };

/* How an attacked piece stands. */
enum peril { HELD, UNDEFENDED, OUTMATCHED, ATTACKED_BY_PAWN, PERILS };

uint8_t greatest_threat, greatest_gain;

/* The colours that have a queen. */
static uint8_t queens;

INLINE uint8_t gap(uint8_t one, uint8_t other)
{
    return one > other ? one - other : other - one;
}

INLINE uint8_t at_most(uint8_t value, uint8_t most)
{
    return value < most ? value : most;
}

APART uint8_t distance(square one, square other)
{
    uint8_t files = gap(FILE_OF(one), FILE_OF(other)), ranks = gap(one >> 4, other >> 4);
    return files > ranks ? files : ranks;
}

INLINE army *enemy_of(const army *side)
{
    return side == &white ? &black : &white;
}

/* Marks the attacks of a side's officers, and scores how they stand. */
APART uint8_t *officer_terms(uint8_t *terms, const army *side, const pawn_facts *own, uint8_t enemy_files)
{
    uint8_t *marks = attack_map + half_of(side->colour);
    bool has_bishop = false;
    const square *officer = side->officers;
    for (uint8_t left = side->officer_count; left; left--) {
        square at = *officer++;
        uint8_t kind = board[at] & KINDS, mobility;
        if (kind == ROOK) {
            mobility = ROOK_MOBILITY + mark_lines(marks, at, BY_ROOK);
            uint8_t file = file_bit(at);
            if (!(own->files & file))
                *terms++ = enemy_files & file ? ROOK_ON_HALF_OPEN_FILE : ROOK_ON_OPEN_FILE;
        } else if (kind == KNIGHT) {
            mobility = KNIGHT_MOBILITY + mark_knight(marks, at);
            if (marks[at] & BY_PAWN && (uint8_t)(at ^ turn_of(side->colour)) >= 3 * NORTH)
                *terms++ = KNIGHT_OUTPOST;
        } else if (kind == BISHOP) {
            mobility = BISHOP_MOBILITY + mark_diagonals(marks, at, BY_MINOR);
            uint8_t pawns = is_light(at) ? own->on_light : side->pawn_count - own->on_light;
            *terms++ = BISHOP_PAWNS + at_most(pawns, MAX_PAWNS);
            if (has_bishop)
                *terms++ = BISHOP_PAIR;
            has_bishop = true;
        } else {
            queens |= side->colour;
            mobility = QUEEN_MOBILITY + mark_lines(marks, at, BY_QUEEN);
            mobility += mark_diagonals(marks, at, BY_QUEEN);
        }
        *terms++ = mobility;
    }
    return terms;
}

APART uint8_t *passer_terms(uint8_t *terms, const army *side, uint8_t files)
{
    const army *enemy = enemy_of(side);
    uint8_t turn = turn_of(side->colour);
    for (uint8_t i = side->pawn_count; i--;) {
        square at = side->pawns[i];
        uint8_t rank = (uint8_t)(at ^ turn) >> 4;
        if (rank < 3 || !(files & file_bit(at)))
            continue;
        square ahead = at + side->forward;
        uint8_t row = rank < 5 ? 0 : 8;
        *terms++ = PASSER_TO_OWN_KING + row + distance(ahead, side->king);
        *terms++ = PASSER_TO_ENEMY_KING + row + distance(ahead, enemy->king);
        if (board[ahead] != EMPTY)
            *terms++ = BLOCKED_PASSER + rank;
        else if (marks_on(ahead, half_of(enemy->colour)) < ONE_ATTACK)
            *terms++ = FREE_PASSER + rank;
        if (!enemy->officer_count && distance((at | RANK_8) ^ turn, enemy->king) > 7 - rank + (side != us))
            *terms++ = UNSTOPPABLE_PASSER;
    }
    return terms;
}

APART uint8_t *shelter_terms(uint8_t *terms, const army *side, uint8_t own_files, uint8_t enemy_files)
{
    square king = side->king;
    uint8_t pawn = side->colour | PAWN;
    int8_t forward = side->forward;
    square at = FILE_OF(king) == 0 ? king : FILE_OF(king) == 7 ? king - 2 : king - 1;
    uint8_t file = file_bit(at);
    for (uint8_t left = 3; left; left--, at++, file <<= 1) {
        const uint8_t *cell = &board[at];
        uint8_t term = at == king ? SHELTER : SHELTER + SHELTERS;
        if (!(own_files & file))
            term += enemy_files & file ? HALF_OPEN_FILE : OPEN_FILE;
        else if (*cell != pawn && *(cell += forward) != pawn)
            term += cell[forward] == pawn ? PAWN_NEAR : PAWN_FAR;
        *terms++ = term;
    }
    return terms;
}

static const int8_t king_steps[8] IN_FLASH = {
    NORTH, SOUTH, EAST, WEST, NORTH + EAST, NORTH + WEST, SOUTH + EAST, SOUTH + WEST,
};

/* The attacks on the squares round a side's king. `has_checks` also looks along its lines for safe checks. */
APART uint8_t *king_terms(uint8_t *terms, const army *side, bool has_checks)
{
    uint8_t kinds = 0, attacks = 0, holes = 0, checks = 0, enemy = side->colour ^ EDGE, half = half_of(enemy);
    /* Squares here are in the enemy's half of the map. */
    uint8_t king = side->king ^ half, liners = BY_QUEEN | BY_ROOK;
    for (uint8_t i = 0; i < 8; i++) {
        if (i == 4)
            liners = BY_QUEEN | BY_MINOR;
        int8_t step = FLASH_BYTE(king_steps[i]);
        uint8_t at = king + step;
        if ((at ^ half) & 0x88)
            continue;
        uint8_t marks = attack_map[at];
        if (marks >= ONE_ATTACK) {
            kinds |= marks;
            attacks += marks & ATTACK_COUNT;
            if (marks_on(at, OTHER_HALF) < BY_QUEEN) {
                holes++;
                if (marks & ATTACK_COUNT & ~ONE_ATTACK)
                    checks |= marks & liners;
            }
        }
        if (!has_checks)
            continue;
        for (const uint8_t *cell = &board[(uint8_t)(at ^ half)]; *cell == EMPTY;) {
            cell += step;
            at += step;
            if (*cell & enemy)
                break;
            marks = attack_map[at] & liners;
            if (marks && marks_on(at, OTHER_HALF) < ONE_ATTACK)
                checks |= marks;
        }
    }
    if (checks)
        *terms++ = SAFE_CHECKS + (side == us ? 0 : 8) + (checks >> 4);
    if (attacks) {
        *terms++ = RING_ATTACKERS + (uint8_t)(kinds >> 4);
        *terms++ = RING_ATTACKS + at_most(attacks / ONE_ATTACK, RING_ATTACKS_LAST - RING_ATTACKS);
        *terms++ = RING_HOLES + at_most(holes, RING_HOLES_LAST - RING_HOLES);
    }
    return terms;
}

/* The attacks on a side's pawns and officers. It sets `greatest_threat` for that side. */
APART uint8_t *threat_terms(uint8_t *terms, const army *side, bool is_to_move)
{
    uint8_t enemy_half = half_of(side->colour) ^ OTHER_HALF, greatest = 0, threats = 0;
    uint8_t first_term = is_to_move ? THREAT : THREAT + 5 * PERILS;
    const square *next = side->pawns;
    for (uint8_t left = side->pawn_count; left; left--) {
        uint8_t at = *next++ ^ enemy_half;
        if (attack_map[at] >= ONE_ATTACK && marks_on(at, OTHER_HALF) < ONE_ATTACK) {
            greatest = PAWN_POINTS;
            *terms++ = first_term + UNDEFENDED;
        }
    }
    next = side->officers;
    for (uint8_t left = side->officer_count; left; left--) {
        square at = *next++;
        uint8_t attacks = marks_on(at, enemy_half);
        if (attacks < ONE_ATTACK)
            continue;
        uint8_t piece = board[at], defence = marks_on(at, enemy_half ^ OTHER_HALF), term = first_term + kind_number(piece) * PERILS;
        int8_t loss = exchange(points_of(piece), cheapest_of(attacks), attacks, defence);
        if (loss > 0) {
            term += attacks & BY_PAWN ? ATTACKED_BY_PAWN : defence < ONE_ATTACK ? UNDEFENDED : OUTMATCHED;
            threats++;
            if ((uint8_t)loss > greatest)
                greatest = loss;
        }
        *terms++ = term;
    }
    if (threats > 1 && is_to_move)
        *terms++ = SECOND_THREAT;
    greatest_threat = greatest;
    return terms;
}

APART int16_t blend(pair both, uint8_t phase)
{
    int16_t middle = (int16_t)both, end = end_of(both);
    if (phase >= FULL_PHASE)
        return middle;
    return end + (int16_t)((int32_t)(int16_t)(middle - end) * (uint8_t)(phase * (256 / FULL_PHASE)) >> 8);
}

APART uint8_t officer_points(const army *side)
{
    uint8_t points = 0;
    for (uint8_t i = 0; i < side->officer_count; i++)
        points += points_of(board[side->officers[i]]);
    return points;
}

uint8_t winning_share(const summary *now, const army *ahead, const army *behind)
{
    uint8_t own = officer_points(ahead), other = officer_points(behind);
    square first = ahead->officers[0];
    if (!ahead->pawn_count) {
        bool has_only_knights = own == 2 * MINOR_POINTS && board[first] & board[ahead->officers[1]] & KNIGHT;
        return own <= other + MINOR_POINTS || has_only_knights ? 1 : 16;
    }
    if (own != other || !own)
        return 16;
    square second = behind->officers[0];
    if (now->phase == 2 && board[first] & board[second] & BISHOP && is_light(first) != is_light(second))
        return at_most(5 + ahead->pawn_count, 16);
    return at_most(8 + 2 * ahead->pawn_count, 16);
}

/* Corrects the lead of a side in a late ending. */
INLINE int16_t ending_lead(const summary *now, int16_t lead, const army *ahead, const army *behind)
{
    uint8_t share = winning_share(now, ahead, behind);
    if (share < 16)
        return (lead >> 2) * share >> 2;
    if (behind->pawn_count || lead < WINNING_LEAD)
        return lead;
    /* A mate lies beyond the search, so the score must lead to it: their king to a corner, and ours near it. */
    uint8_t file = FILE_OF(behind->king), rank = behind->king >> 4;
    uint8_t off_centre = gap(2 * file, 7) + gap(2 * rank, 7);
    uint8_t apart = gap(file, FILE_OF(ahead->king)) + gap(rank, ahead->king >> 4);
    /* Against a bare king, the other terms only mislead. */
    if (!behind->officer_count && !ahead->pawn_count)
        lead = 100 * (officer_points(ahead) + 1);
    return lead + 10 * off_centre + 12 * (14 - apart);
}

APART int16_t ending_score(const summary *now, int16_t score)
{
    const army *ahead = score > 0 ? &white : &black;
    int16_t lead = ending_lead(now, score > 0 ? score : -score, ahead, enemy_of(ahead));
    return score > 0 ? lead : -lead;
}

/* From White's view to the mover's. A lead fades as the fifty moves run out, so the side ahead makes progress. */
APART int16_t for_mover(const summary *now, int16_t score)
{
    if (now->clock >= 16)
        score -= score / 16 * (uint8_t)(now->clock / 16);
    return us == &white ? score : -score;
}

int16_t estimate(const summary *now)
{
    return for_mover(now, blend(now->placement, now->phase) + now->positional);
}

/* The terms of a side that need the whole attack map, other than threats. */
APART pair later_terms(const army *side, const pawn_facts *own, uint8_t enemy_files, uint8_t phase)
{
    uint8_t *terms = scratch;
    if (own->passers)
        terms = passer_terms(terms, side, own->passers);
    if (phase > 8) {
        terms = shelter_terms(terms, side, own->files, enemy_files);
        terms = king_terms(terms, side, queens & ~side->colour);
    }
    return total_of(side, terms);
}

int16_t evaluate(summary *now)
{
    const pawn_structure *pawns = look_up_pawns(now->pawn_key);
    mark_pawns_and_kings();
    queens = 0;
    pair sum = pawns->score;
    sum += total_of(&white, officer_terms(scratch, &white, &pawns->white, pawns->black.files));
    sum -= total_of(&black, officer_terms(scratch, &black, &pawns->black, pawns->white.files));
    sum += later_terms(&white, &pawns->white, pawns->black.files, now->phase);
    sum -= later_terms(&black, &pawns->black, pawns->white.files, now->phase);
    now->positional = blend(sum, now->phase);

    /* The threats against each side have terms of their own, so one list from the mover's view holds both. */
    uint8_t *terms = threat_terms(scratch, them, false);
    greatest_gain = greatest_threat;
    terms = threat_terms(terms, us, true);
    *terms++ = TEMPO;
    sum = total_of(us, terms);
    int16_t score = now->positional + blend(us == &white ? now->placement + sum : now->placement - sum, now->phase);
    if (is_late_ending(now))
        score = ending_score(now, score);
    return for_mover(now, score);
}
