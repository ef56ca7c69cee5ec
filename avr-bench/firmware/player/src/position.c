#include "position.h"

#include "attack_map.h"

move *trail_end;

const uint8_t kind_numbers[KING + 1] IN_FLASH = {[KNIGHT] = 1, [BISHOP] = 2, [ROOK] = 3, [QUEEN] = 4, [KING] = 5};
static const uint8_t phases[] IN_FLASH = {0, 1, 1, 3, 6, 0};

/* The clock stops here, well past the fifty moves, so that it fits a byte. */
enum { LONGEST_CLOCK = 200 };

/* The compiler works out these random bytes. Keys overlap in them, which saves flash. */
#define FOLD(x) ((uint32_t)(x) ^ (uint32_t)(x) >> 15)
#define NOISE_1(i) (uint8_t)(FOLD(FOLD(((i) + 1) * 0x9E3779B1ULL) * 0x85EBCA6BULL) >> 8)
#define NOISE_4(i) NOISE_1(i), NOISE_1(i + 1), NOISE_1(i + 2), NOISE_1(i + 3)
#define NOISE_16(i) NOISE_4(i), NOISE_4(i + 4), NOISE_4(i + 8), NOISE_4(i + 12)
#define NOISE_64(i) NOISE_16(i), NOISE_16(i + 16), NOISE_16(i + 32), NOISE_16(i + 48)
#define NOISE_128(i) NOISE_64(i), NOISE_64(i + 64)
static CONSTANT uint8_t noise[] = {
    NOISE_128(0),
#if TABLE_HAS_SCORES
    NOISE_128(128), NOISE_128(256), NOISE_128(384), NOISE_128(512), NOISE_128(640), NOISE_4(768),
#endif
};

/* Black's pieces take the half of each row of 16 that squares leave free. */
INLINE void toggle_keys(summary *now, uint8_t piece, square at)
{
    uint8_t place = piece & BLACK ? at + 8 : at;
    if (piece & PAWN)
        now->pawn_key ^= noise[place] | (uint16_t)noise[place + 1] << 8;
#if TABLE_HAS_SCORES
    CONSTANT uint8_t *bytes = &noise[kind_number(piece) * 128 + place];
    now->key ^= bytes[0] | (uint16_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
#endif
}

INLINE pair placement_at(CONSTANT uint8_t *entry)
{
    return pair_of(entry[0], entry[ENDGAME]);
}

/* Counts a piece into the position, or out of it. */
static void count_piece(summary *now, uint8_t piece, square at, bool arrives)
{
    uint8_t kind = kind_number(piece), phase = FLASH_BYTE(phases[kind]);
    pair worth = material[kind] + placement_at(&placements[kind][at ^ turn_of(piece)]);
    now->placement += arrives == !(piece & BLACK) ? worth : -worth;
    now->phase += arrives ? phase : -phase;
    toggle_keys(now, piece, at);
}

void summarise(summary *now)
{
    now->placement = now->pawn_key = now->phase = 0;
#if TABLE_HAS_SCORES
    now->key = 0;
#endif
    now->checked = in_check();
    for (square at = A1; at <= H8; at = (at + 9) & ~8)
        if (board[at] != EMPTY)
            count_piece(now, board[at], at, true);
}

int8_t screened_line(square king, square at, uint8_t colour)
{
    int8_t step = direction(king, at);
    if (!step || !slides_along(*next_obstacle(&board[at], step), colour, king, at))
        return 0;
    return next_obstacle(&board[king], step) == &board[at] ? step : 0;
}

/* Whether the plain move just made gives check. */
INLINE bool has_checked(square from, square to, uint8_t piece)
{
    square king = us->king;
    if (piece & PAWN ? reach(to, king) & piece & EDGE : officer_attacks(to, king))
        return true;
    int8_t step = direction(king, from);
    return step && slides_along(*next_obstacle(&board[king], step), piece & EDGE, king, from);
}

void make(summary *now, move m)
{
    square from = ORIGIN(m), to = TARGET(m);
    uint8_t piece = board[from], victim = board[to], rights = castling_rights;
    bool could_pass = passed_square != NOWHERE;
    *trail_end++ = m;
    if (victim || piece & PAWN) {
        now->clock = now->reversible = 0;
    } else if (now->clock < LONGEST_CLOCK) {
        now->clock++;
        now->reversible += now->reversible < FIFTY_MOVES;
    }
    if (!(m.from & SPECIAL)) {
        if (victim)
            count_piece(now, victim, to, false);
        CONSTANT uint8_t *squares = placements[kind_number(piece)];
        /* Black's gain is White's loss, so there the two squares change places. */
        uint8_t gained = piece & WHITE ? to : from ^ RANK_8, lost = piece & WHITE ? from : to ^ RANK_8;
        now->placement += placement_at(squares + gained) - placement_at(squares + lost);
        toggle_keys(now, piece, from);
        toggle_keys(now, piece, to);
    }
    play(m);
    /* A position with another right is another position. */
    if (rights != castling_rights || could_pass)
        now->reversible = 0;
    if (m.from & SPECIAL)
        summarise(now);
    else
        now->checked = has_checked(from, to, piece);
}

square make_null(summary *now)
{
    square passed = passed_square;
    passed_square = NOWHERE;
    pass_turn();
    now->reversible = 0;
    return passed;
}

void unmake_null(square passed)
{
    pass_turn();
    passed_square = passed;
}

/* Takes back the moves from `first` on, on a copy of the squares that they touch, and compares that with the board. */
APART bool change_nothing(const move *first)
{
    uint8_t *copy = attack_map;
    const move *m;
    for (m = first; m != trail_end; m++) {
        copy[m->from] = board[m->from];
        copy[m->to] = board[m->to];
    }
    while (m != first) {
        m--;
        copy[m->from] = copy[m->to];
        copy[m->to] = EMPTY;
    }
    for (m = first; m != trail_end; m++)
        if (copy[m->from] != board[m->from] || copy[m->to] != board[m->to])
            return false;
    return true;
}

uint8_t repetitions(const summary *now, uint8_t enough)
{
    /* Each side's steps must add up to nothing, which rules out nearly every earlier position. */
    uint8_t count = 0, our_steps = 0, their_steps = 0;
    const move *m = trail_end;
    for (uint8_t left = now->reversible / 2; left; left--) {
        m -= 2;
        our_steps += m[0].to - m[0].from;
        their_steps += m[1].to - m[1].from;
        if (!(our_steps | their_steps) && change_nothing(m) && ++count == enough)
            break;
    }
    return count;
}
