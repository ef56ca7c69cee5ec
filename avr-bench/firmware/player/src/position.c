#include "position.h"

#include <string.h>

#include "attacks.h"

summary line[MAX_PLIES + 1], *now;
uint8_t ply;

const uint8_t kind_numbers[KING + 1] IN_FLASH = {[KNIGHT] = 1, [BISHOP] = 2, [ROOK] = 3, [QUEEN] = 4, [KING] = 5};
const uint8_t kind_phases[KING + 1] IN_FLASH = {[KNIGHT] = 1, [BISHOP] = 1, [ROOK] = 3, [QUEEN] = 6};

/* The clock stops here, well past the fifty moves, so that it fits a byte. */
enum { LONGEST_CLOCK = 200 };
#define TURN_KEY ((hash)0x6A09E667)

/* The compiler works out these random bytes. Keys overlap in them, which saves flash. */
#define FOLD(x) ((uint32_t)(x) ^ (uint32_t)(x) >> 15)
#define NOISE_1(i) (uint8_t)(FOLD(FOLD(((i) + 1) * 0x9E3779B1ULL) * 0x85EBCA6BULL) >> 8)
#define NOISE_4(i) NOISE_1(i), NOISE_1(i + 1), NOISE_1(i + 2), NOISE_1(i + 3)
#define NOISE_16(i) NOISE_4(i), NOISE_4(i + 4), NOISE_4(i + 8), NOISE_4(i + 12)
#define NOISE_64(i) NOISE_16(i), NOISE_16(i + 16), NOISE_16(i + 32), NOISE_16(i + 48)
#define NOISE_256(i) NOISE_64(i), NOISE_64(i + 64), NOISE_64(i + 128), NOISE_64(i + 192)
static const uint8_t noise[] IN_FLASH = {NOISE_256(0), NOISE_256(256), NOISE_256(512), NOISE_4(768)};

/* Black's men take the half of each row of 16 that squares leave free. */
INLINE hash key_of(uint8_t man, square at)
{
    const uint8_t *bytes = &noise[kind_number(man) * 128 + (uint8_t)(man & BLACK ? at + 8 : at)];
#ifdef __AVR__
    return sizeof(hash) == 2 ? pgm_read_word(bytes) : pgm_read_dword(bytes);
#else
    hash key;
    return memcpy(&key, bytes, sizeof key), key;
#endif
}

/* A passed square makes a position different only if a pawn stands ready to capture there. */
static uint16_t rights_key(void)
{
    uint8_t rights = castling_rights;
    if (passed_square != NOWHERE) {
        const uint8_t *leaper = &board[passed_square] - us->forward;
        if (leaper[WEST] == (us->colour | PAWN) || leaper[EAST] == (us->colour | PAWN))
            rights |= 16;
    }
    return rights * 0x9E37U;
}

/* Counts a man into or out of the position, and gives what it is worth to its owner. */
static pair toggle(uint8_t man, square at)
{
    now->key ^= key_of(man, at);
    return weight(placement_term(man, at));
}

void summarise(uint8_t clock)
{
    now = line;
    ply = 0;
    *now = (summary){0, rights_key() ^ (us == &white ? 0 : TURN_KEY), 0, clock, in_check()};
    for (square at = A1; at <= H8; at = (at + 9) & ~8) {
        uint8_t man = board[at];
        if (man != EMPTY) {
            pair worth = toggle(man, at);
            now->placement += man & us->colour ? worth : -worth;
            now->phase += phase_of(man);
        }
    }
}

static void advance(void)
{
    summary *next = now + 1;
    next->key = now->key ^ TURN_KEY ^ rights_key();
    next->phase = now->phase;
    next->clock = now->clock + (now->clock < LONGEST_CLOCK);
    now = next;
    ply++;
}

/* The gain from castling's rook, from a promotion or from a capture en passant. */
static pair special_gain(move m)
{
    square from = ORIGIN(m), to = TARGET(m);
    uint8_t man = board[from];
    if (man & KING) {
        uint8_t rook = us->colour | ROOK;
        return toggle(rook, (from + to) / 2) - toggle(rook, RANK_OF(from) + (to > from ? H1 : A1));
    }
    if (!is_back_rank(to))
        return toggle(them->colour | PAWN, to - us->forward);
    uint8_t officer = us->colour | promoted_kind(m);
    now->phase += phase_of(officer);
    return toggle(officer, to) - toggle(man, to);
}

void make(move m)
{
    square from = ORIGIN(m), to = TARGET(m);
    uint8_t man = board[from], victim = board[to];
    advance();
    pair placement = now[-1].placement + toggle(man, to) - toggle(man, from);
    if (victim) {
        placement += toggle(victim, to);
        now->phase -= phase_of(victim);
    }
    if (victim || man & PAWN)
        now->clock = 0;
    if (m.from & SPECIAL)
        placement += special_gain(m);
    now->placement = -placement;
    play(m);
    now->key ^= rights_key();
    now->checked = in_check();
}

void unmake(void)
{
    take_back();
    now--;
    ply--;
}

square make_null(void)
{
    square passed = passed_square;
    advance();
    passed_square = NOWHERE;
    pass_turn();
    now->key ^= rights_key();
    now->placement = -now[-1].placement;
    now->clock = 0;
    now->checked = false;
    return passed;
}

void unmake_null(square passed)
{
    pass_turn();
    passed_square = passed;
    now--;
    ply--;
}
