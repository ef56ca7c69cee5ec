#include "attack_map.h"

uint8_t attack_map[128];

const uint8_t kind_points[KING + 1] IN_FLASH = {
    [PAWN] = PAWN_POINTS, [KNIGHT] = MINOR_POINTS, [BISHOP] = MINOR_POINTS,
    [ROOK] = ROOK_POINTS, [QUEEN] = QUEEN_POINTS,  [KING] = KING_POINTS,
};

const uint8_t cheapest_points[16] IN_FLASH = {
    KING_POINTS, QUEEN_POINTS, ROOK_POINTS, ROOK_POINTS, MINOR_POINTS, MINOR_POINTS, MINOR_POINTS, MINOR_POINTS,
    PAWN_POINTS, PAWN_POINTS,  PAWN_POINTS, PAWN_POINTS, PAWN_POINTS,  PAWN_POINTS,  PAWN_POINTS,  PAWN_POINTS,
};

INLINE void clear_map(void)
{
#ifdef __AVR__
    uint8_t *next = attack_map;
    for (uint8_t left = sizeof attack_map / 16; left; left--)
        __asm__ volatile(".rept 16\n st %a0+, __zero_reg__\n .endr" : "+e"(next) : : "memory");
#else
    __builtin_memset(attack_map, 0, sizeof attack_map);
#endif
}

/* An address that may lie before the map. Only offsets that lead back into it are used. */
INLINE uint8_t *before(uint8_t *marks, uint8_t distance)
{
    return (uint8_t *)((uintptr_t)marks - distance);
}

/* Compiled once for each side, so that the offsets are constants. `own` and `other` are the sides' halves. */
INLINE void mark_pawns(const army *side, int8_t forward, uint8_t own, uint8_t other)
{
    const square *pawn = side->pawns;
    const uint8_t here = forward == NORTH ? 1 : NORTH + 1;
    const uint8_t left_ahead = here + forward + WEST, right_ahead = here + forward + EAST;
    for (uint8_t left = side->pawn_count; left; left--) {
        square at = *pawn++;
        uint8_t *base = before(attack_map + at, here);
        PIN(base);
        base[here + own] |= USELESS;
        if (FILE_OF(at) != 0) {
            base[left_ahead + own] = (base[left_ahead + own] | BY_PAWN) + ONE_ATTACK;
            base[left_ahead + other] |= USELESS;
        }
        if (FILE_OF(at) != 7) {
            base[right_ahead + own] = (base[right_ahead + own] | BY_PAWN) + ONE_ATTACK;
            base[right_ahead + other] |= USELESS;
        }
    }
}

static void mark_king(uint8_t *marks, square at)
{
    enum { HERE = NORTH + EAST };
    uint8_t *base = before(marks + at, HERE);
    PIN(base);
    bool has_south = at >= RANK_2, has_north = at < RANK_8;
#define COLUMN(side) \
    if (has_south) base[HERE + SOUTH + (side)] += ONE_ATTACK; \
    if (has_north) base[HERE + NORTH + (side)] += ONE_ATTACK; \
    if (side) base[HERE + (side)] += ONE_ATTACK
    COLUMN(0);
    if (FILE_OF(at) != 0) {
        COLUMN(-1);
    }
    if (FILE_OF(at) != 7) {
        COLUMN(1);
    }
}

void mark_pawns_and_kings(void)
{
    clear_map();
    mark_pawns(&white, NORTH, 0, OTHER_HALF);
    mark_pawns(&black, SOUTH, OTHER_HALF, 0);
    mark_king(attack_map, white.king);
    mark_king(attack_map + OTHER_HALF, black.king);
}

INLINE uint8_t mark(uint8_t *marks, uint8_t kind_mark, uint8_t useful)
{
    uint8_t marked = (*marks | kind_mark) + ONE_ATTACK;
    *marks = marked;
#ifdef __AVR__
    __asm__("sbrs %1, 0\n inc %0" : "+r"(useful) : "r"(marked));
    return useful;
#else
    return useful + !(marked & USELESS);
#endif
}

uint8_t mark_knight(uint8_t *marks, square at)
{
    uint8_t useful = 0, file = FILE_OF(at);
#define LEAPS(middle, files) \
    if (file >= (files)) useful = mark(base + (middle) - (files), BY_MINOR, useful); \
    if (file < 8 - (files)) useful = mark(base + (middle) + (files), BY_MINOR, useful)
    uint8_t *base = before(marks + at, 2 * NORTH + 1);
    PIN(base);
    if (at >= RANK_2) {
        LEAPS(NORTH + 1, 2);
        if (at >= RANK_2 + NORTH) {
            LEAPS(1, 1);
        }
    }
    base = marks + at;
    PIN(base);
    if (at < RANK_8) {
        LEAPS(NORTH, 2);
        if (at < RANK_7) {
            LEAPS(2 * NORTH, 1);
        }
    }
    return useful;
}

/* The hottest loop of the player, so the chip has it in assembly. `through` is the colour and kind that it passes. */
#ifdef __AVR__
#define STEP_AND_LOAD(into, low, pointer) \
    ".if %[by] == -1\n ld " into ", -" pointer "\n .else\n" \
    ".if %[by] > 0\n adiw " low ", %[by]\n .else\n sbiw " low ", -(%[by])\n .endif\n" \
    "ld " into ", " pointer "\n .endif\n"
#define RAY(step) \
    __asm__ volatile( \
        "   movw r26, %[cell]\n" \
        "   movw r30, %[marks]\n" \
        "1:" STEP_AND_LOAD("%[piece]", "r26", "X") \
        "   cpi %[piece], %[edge]\n" \
        "   breq 2f\n" \
        STEP_AND_LOAD("%[marked]", "r30", "Z") \
        "   or %[marked], %[kind]\n" \
        "   subi %[marked], -%[one]\n" \
        "   st Z, %[marked]\n" \
        "   sbrs %[marked], 0\n" \
        "   inc %[useful]\n" \
        "   tst %[piece]\n" \
        "   breq 1b\n" \
        "   and %[piece], %[through]\n" \
        "   cp %[piece], %[through]\n" \
        "   breq 1b\n" \
        "2:" \
        : [useful] "+r"(useful), [piece] "=&d"(piece), [marked] "=&d"(marked) \
        : [cell] "r"(cell), [marks] "r"(marks), [kind] "r"(kind_mark), [through] "r"(through), [by] "n"(step), \
          [edge] "n"(EDGE), [one] "n"(ONE_ATTACK) \
        : "r26", "r27", "r30", "r31", "memory")
#else
#define RAY(step) \
    for (int offset = (step); (piece = cell[offset]) != EDGE; offset += (step)) { \
        marked = marks[offset] = (marks[offset] | kind_mark) + ONE_ATTACK; \
        useful += !(marked & USELESS); \
        if (piece != EMPTY && (piece & through) != through) \
            break; \
    }
#endif

uint8_t mark_diagonals(uint8_t *marks, square at, uint8_t kind_mark)
{
    const uint8_t *cell = &board[at];
    uint8_t useful = 0, through = *cell & (EDGE | BISHOP), piece, marked;
    marks += at;
    RAY(NORTH + EAST);
    RAY(NORTH + WEST);
    RAY(SOUTH + EAST);
    RAY(SOUTH + WEST);
    return useful;
}

uint8_t mark_lines(uint8_t *marks, square at, uint8_t kind_mark)
{
    const uint8_t *cell = &board[at];
    uint8_t useful = 0, through = *cell & (EDGE | ROOK), piece, marked;
    marks += at;
    RAY(NORTH);
    RAY(SOUTH);
    RAY(EAST);
    RAY(WEST);
    return useful;
}
