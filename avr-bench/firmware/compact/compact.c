/* A small, fast chess board validator for the AVR, from boardjudge. Licence: MIT or Apache-2.0, as you choose.
 *
 * Add this file to your program, and declare (in C++, as extern "C"):
 *
 *     char validate(const char *line, uint8_t length);
 *
 * `line` is in RAM, and lists the squares from a8 to h1 as KQRBNP, kqrbnp or a dot. It needs no NUL, and is not changed.
 * The answer is 'I' (invalid), 'V' (valid) or 'C' (check). There is no static state, so interrupts may call it too.
 *
 * The two loops that take the time are in assembly, as raw strings. Those need GNU C, which is avr-gcc's default.
 */
#include <avr/pgmspace.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* These defaults are the rules `challenge`. For ordinary chess, set all four to 1. */
#ifndef RULE_BACK_RANK_PAWN
#define RULE_BACK_RANK_PAWN 1
#endif
#ifndef RULE_BOTH_IN_CHECK
#define RULE_BOTH_IN_CHECK 1
#endif
#ifndef RULE_IMPOSSIBLE_CHECK
#define RULE_IMPOSSIBLE_CHECK 0
#endif
#ifndef RULE_PROMOTION
#define RULE_PROMOTION 0
#endif

enum { SQUARES = 64, EMPTY = '.', LOWER_CASE = 'a' - 'A', TOO_MANY_PAWNS = 9 };
/* The bits of a side's set of pieces. Rooks and knights are counted in two bits. Bishops have a bit for each colour. */
enum { ROOKS = 0, KNIGHTS = 2, BISHOPS = 4, QUEEN = 6, KING = 7 };
/* What `survey` finds: either, both or neither of the checks, or else a fault. */
enum { WHITE_CHECKED = 1, BLACK_CHECKED = 2, BOTH_CHECKED = 3, FAULT = 4 };

/* Whether the king on `square` is attacked by the side whose queen has this letter, and which has these pieces. */
__attribute__((noinline, noclone))
static bool is_attacked(const char *board, uint8_t square, uint8_t pieces, char queen)
{
    const char *king = board + square;
    uint8_t file = square % 8, byte, leaper;
    __asm__(R"(
    ; Goes to `off` unless the board goes on for so many files to the right and rows down.
    .macro validate_room files, rows, off
      .if \files > 0
        cpi %[file], 8 - (\files)
        brsh \off
      .elseif \files < 0
        cpi %[file], -(\files)
        brlo \off
      .endif
      .if \rows > 1
        cpi %[square], 64 - 8 * (\rows)
        brsh \off
      .elseif \rows < -1
        cpi %[square], -8 * (\rows)
        brlo \off
      .endif
    .endm

    ; `ldd` reaches only forwards, so Z lies `behind` bytes before the king.
    .macro validate_ray behind, files, rows
      .irp distance, 1, 2, 3, 4, 5, 6, 7
        validate_room (\files*\distance), (\rows*\distance), 2f
        ldd %[byte], Z + \behind + (8 * \rows + \files) * \distance
        .if \distance < 7
          cpse %[byte], __tmp_reg__
          rjmp 1f
        .endif
      .endr
    1:  sub %[byte], %[queen]
      .if \files && \rows
        breq 1f
        cpi %[byte], 'B' - 'Q'
        brne 2f
      .else
        cpi %[byte], 'R' - 'Q' + 1
        brsh 2f
      .endif
    1:  rjmp 8f
    2:
    .endm

    .macro validate_leap behind, files, rows
        validate_room \files, \rows, 2f
        ldd %[byte], Z + \behind + 8 * \rows + \files
        cp %[byte], %[leaper]
        breq 5f
    2:
    .endm

    ; Looks at the squares after the king if `way` is 1, and at those before him if it is -1.
    .macro validate_half behind, way
        sbrs %[pieces], %[rooks]
        rjmp 3f
        validate_ray \behind, \way, 0
      ; The king's next row is tested once here, for all that follow.
      .if \way > 0
    3:  cpi %[square], 56
        brlo 3f
      .else
    3:  cpi %[square], 8
        brsh 3f
      .endif
        rjmp 6f
    3:  sbrs %[pieces], %[rooks]
        rjmp 3f
        validate_ray \behind, 0, \way
    3:  sbrs %[pieces], %[bishops]
        rjmp 3f
        validate_ray \behind, -1, \way
        validate_ray \behind, 1, \way
    3:  sbrs %[pieces], %[knights]
        rjmp 3f
        mov %[leaper], %[queen]
        subi %[leaper], 'Q' - 'N'
        validate_leap \behind, -2, \way
        validate_leap \behind, 2, \way
        validate_leap \behind, -1, (2*\way)
        validate_leap \behind, 1, (2*\way)
      .if \way > 0
    3:  cpi %[queen], 'Q'
        ldi %[leaper], 'P'
      .else
    3:  cpi %[queen], 'q'
        ldi %[leaper], 'p'
      .endif
        brne 6f
        validate_leap \behind, -1, \way
        validate_leap \behind, 1, \way
        rjmp 6f
    5:  rjmp 8f
    6:
    .endm

        ldi %[byte], '.'
        mov __tmp_reg__, %[byte]
        ; The lower bit of each pair comes to mean that some piece moves in that way.
        mov %[byte], %[pieces]
        lsr %[byte]
        or %[pieces], %[byte]
        sbrc %[byte], %[queen_bit] - 1
        ori %[pieces], (1 << %[rooks]) + (1 << %[bishops])
        validate_half 0, 1
        sbiw r30, 63
        validate_half 63, -1
        ldi %[byte], 0
        rjmp 9f
    8:  ldi %[byte], 1
    9:
    )"
    : [byte] "=&d"(byte), [leaper] "=&d"(leaper), [pieces] "+d"(pieces), "+z"(king)
    : [square] "d"(square), [file] "d"(file), [queen] "d"(queen), [rooks] "n"(ROOKS), [knights] "n"(KNIGHTS),
      [bishops] "n"(BISHOPS), [queen_bit] "n"(QUEEN)
    : "memory");
    if (byte > 1)
        __builtin_unreachable();
    return byte;
}

static inline bool touch(uint8_t a, uint8_t b)
{
    return (uint8_t)(a - b + 9) <= 18 && (uint8_t)(a % 8 - b % 8 + 1) <= 2;
}

/* Tests everything but the last move. A promoted piece counts as a pawn, and any fault of the men as nine pawns. */
__attribute__((noinline, noclone))
static uint8_t survey(const char *board)
{
    uint8_t white_pawns = 0, white_pieces = 0, white_king, black_pawns = 0, black_pieces = 0, black_king;
    uint8_t pawn_weight;
    __asm__(R"(
    ; Counts one piece as beyond the starting set, if this bit is already set.
    .macro validate_extra pawns, pieces, bit
        sbrc \pieces, \bit
      .if %[promotion]
        inc \pawns
      .else
        ldi \pawns, %[too_many]
      .endif
    .endm

    .macro validate_one pawns, pieces, bit
        validate_extra \pawns, \pieces, \bit
        ori \pieces, 1 << (\bit)
    .endm

    .macro validate_pair pawns, pieces, bit
        validate_extra \pawns, \pieces, (\bit+1)
      .if %[promotion]
        sbrs \pieces, \bit + 1
      .endif
        subi \pieces, -(1 << \bit)
    .endm

    ; The routines that count one side's men.
    .macro validate_side side, pawns, pieces, king
    .Lvalidate_\side\()_pawn:
        add \pawns, %[weight]
        ret
    .Lvalidate_\side\()_knight:
        validate_pair \pawns, \pieces, %[knights]
        ret
    .Lvalidate_\side\()_rook:
        validate_pair \pawns, \pieces, %[rooks]
        ret
    .Lvalidate_\side\()_queen:
        validate_one \pawns, \pieces, %[queen]
        ret
    .Lvalidate_\side\()_bishop:
        ; Only a difference of colours matters, so the board may lie at any address. T says whether the row is odd.
        bld r30, 0
        eor r30, r26
        sbrc r30, 0
        rjmp 1f
        validate_one \pawns, \pieces, %[bishops]
        ret
    1:  validate_one \pawns, \pieces, (%[bishops]+1)
        ret
    .Lvalidate_\side\()_king:
        sbrc \pieces, %[king]
        ldi \pawns, %[too_many]
        ori \pieces, 1 << %[king]
        mov \king, r26
        ret
    .endm

    ; Fills the table up to this letter, and gives the letter its jump.
    .macro validate_entry letter, routine
      .rept \letter - (. - validate_count) / 2
        rjmp .Lvalidate_no_man
      .endr
        rjmp .Lvalidate_\routine
    .endm

    .macro validate_entries side, case
        validate_entry ('B' + \case), \side\()_bishop
        validate_entry ('K' + \case), \side\()_king
        validate_entry ('N' + \case), \side\()_knight
        validate_entry ('P' + \case), \side\()_pawn
        validate_entry ('Q' + \case), \side\()_queen
        validate_entry ('R' + \case), \side\()_rook
    .endm

    ; A jump for each byte, aligned so that the byte is the low half of its address. The linker puts sections with
    ; such names at the start of flash, where `icall` reaches on every chip.
    .pushsection .progmem.gcc_validate, "ax", @progbits
    .balign 512
    .type validate_count, @function
    validate_count:
        validate_entries white, 0
        validate_entries black, 32
        validate_entry 255, no_man
        validate_side white, %[white_pawns], %[white_pieces], %[white_king]
        validate_side black, %[black_pawns], %[black_pieces], %[black_king]
    .Lvalidate_no_man:
        ldi %[white_pawns], %[too_many]
        ret
    .size validate_count, . - validate_count
    .popsection

        ldi r31, pm_hi8(validate_count)
        ldi r30, '.'
        mov __tmp_reg__, r30
      .irp row, 0, 1, 2, 3, 4, 5, 6, 7
        .if \row == 0 || \row == 7
          ldi %[weight], %[back_rank_weight]
        .elseif \row == 1
          ldi %[weight], 1
        .endif
        .if \row & 1
          set
        .else
          clt
        .endif
        .rept 8
          ld r30, X+
          cpse r30, __tmp_reg__
          icall
        .endr
      .endr
        ; Each king's register holds the low byte of the address after him. Make that his square.
        sbiw r26, 63
        sub %[white_king], r26
        sub %[black_king], r26
        sbiw r26, 1
    )"
    : [white_pawns] "+d"(white_pawns), [white_pieces] "+d"(white_pieces), [white_king] "=&r"(white_king),
      [black_pawns] "+d"(black_pawns), [black_pieces] "+d"(black_pieces), [black_king] "=&r"(black_king),
      [weight] "=&d"(pawn_weight), "+x"(board)
    : [rooks] "n"(ROOKS), [knights] "n"(KNIGHTS), [bishops] "n"(BISHOPS), [queen] "n"(QUEEN), [king] "n"(KING),
      [too_many] "n"(TOO_MANY_PAWNS), [promotion] "n"(RULE_PROMOTION),
      [back_rank_weight] "n"(RULE_BACK_RANK_PAWN ? TOO_MANY_PAWNS : 1)
    : "r30", "r31", "memory");

    if (white_pawns >= TOO_MANY_PAWNS || black_pawns >= TOO_MANY_PAWNS || !(white_pieces & black_pieces & 1 << KING)
        || touch(white_king, black_king))
        return FAULT;
    const uint8_t checks = is_attacked(board, white_king, black_pieces, 'q') ? WHITE_CHECKED : 0;
    return is_attacked(board, black_king, white_pieces, 'Q') ? checks | BLACK_CHECKED : checks;
}

#if RULE_IMPOSSIBLE_CHECK
/* The rest takes moves back on a copy of the board. A place is 16 * row + file, so a step over any edge sets a bit of
 * OFF_BOARD. */
enum { ROW = 16, OFF_BOARD = 0x88, FIRST_DIAGONAL = 4, FIRST_LEAP = 8, STEPS = 16 };
static const int8_t STEP[STEPS] PROGMEM = {-16, 16, -1, 1, -17, -15, 15, 17, -33, -31, -18, -14, 14, 18, 31, 33};

struct search {
    uint8_t mover;         /* the case of the letters of the side that gives check: 0 or LOWER_CASE */
    uint8_t check;         /* what `survey` calls that check */
    int8_t ahead;          /* the step of the mover's pawns */
    uint8_t king, checker; /* the places of the checked king, and of one man who attacks him */
    int8_t step;           /* from the one towards the other */
    char board[SQUARES];
};

static char *cell(struct search *s, uint8_t place)
{
    return &s->board[(uint8_t)(place + place % 8) / 2];
}

static char at(struct search *s, uint8_t place)
{
    return place & OFF_BOARD ? 0 : *cell(s, place);
}

/* The capital letter of the mover's man on this place. Anything else gives a byte that is no capital. */
static char own(struct search *s, uint8_t place)
{
    return at(s, place) ^ s->mover;
}

/* Counts from 1 at the mover's back rank. */
static uint8_t rank(const struct search *s, uint8_t place)
{
    return s->mover ? place / ROW + 1 : 8 - place / ROW;
}

static bool moves_along(char kind, uint8_t nth_step)
{
    if (nth_step >= FIRST_LEAP)
        return kind == 'N';
    return kind == 'Q' || kind == 'K' || kind == (nth_step < FIRST_DIAGONAL ? 'R' : 'B');
}

static void find_checker(struct search *s)
{
    for (uint8_t nth = 0; nth < STEPS; nth++) {
        s->step = pgm_read_byte(&STEP[nth]);
        s->checker = s->king + s->step;
        if (own(s, s->checker) == 'P' && (s->step == -s->ahead - 1 || s->step == -s->ahead + 1))
            return;
        while (nth < FIRST_LEAP && at(s, s->checker) == EMPTY)
            s->checker += s->step;
        if (own(s, s->checker) != 'K' && moves_along(own(s, s->checker), nth))
            return;
    }
}

static bool is_check_blocked(struct search *s)
{
    for (uint8_t place = s->king + s->step; place != s->checker; place += s->step)
        if (*cell(s, place) != EMPTY)
            return true;
    return false;
}

/* Whether a man of this kind can have gone from `from` to `to`, and there taken one of `victims`, or a dot for none. */
static bool came_from(struct search *s, char kind, uint8_t from, uint8_t to, const char *victims)
{
    if (at(s, from) != EMPTY)
        return false;
    char *const source = cell(s, from), *const target = cell(s, to);
    const char arrived = *target;
    bool possible = false;
    *source = kind ^ s->mover;
    /* Most moves have nothing to do with the check, and are not worth a survey. */
    if (to == s->checker || is_check_blocked(s)) {
        for (char victim; !possible && (victim = pgm_read_byte(victims++));) {
            *target = victim == EMPTY ? EMPTY : victim ^ s->mover;
            const uint8_t found = survey(s->board);
            possible = !(found & (FAULT | s->check));
            /* Another victim would block the same lines. */
            if (victim != EMPTY && found != FAULT)
                break;
        }
    }
    *source = EMPTY;
    *target = arrived;
    return possible;
}

static const char NOTHING[] PROGMEM = ".", ANY_MAN[] PROGMEM = "pnbrq", ANYTHING[] PROGMEM = ".pnbrq";

static bool piece_moved(struct search *s, char kind, uint8_t to)
{
    for (uint8_t nth = 0; nth < STEPS; nth++) {
        if (!moves_along(kind, nth))
            continue;
        const int8_t step = pgm_read_byte(&STEP[nth]);
        for (uint8_t from = to + step; at(s, from) == EMPTY; from += step) {
            if (came_from(s, kind, from, to, ANYTHING))
                return true;
            if (kind == 'K' || kind == 'N')
                break;
        }
    }
    return false;
}

static bool pawn_moved(struct search *s, uint8_t to)
{
    const uint8_t behind = to - s->ahead;
    if (came_from(s, 'P', behind, to, NOTHING) || came_from(s, 'P', behind - 1, to, ANY_MAN)
        || came_from(s, 'P', behind + 1, to, ANY_MAN))
        return true;
    if (at(s, behind) != EMPTY)
        return false;
    if (rank(s, to) == 4)
        return came_from(s, 'P', behind - s->ahead, to, NOTHING);
    if (rank(s, to) != 6 || at(s, to + s->ahead) != EMPTY)
        return false;
    *cell(s, behind) = 'p' ^ s->mover;
    const bool en_passant = came_from(s, 'P', behind - 1, to, NOTHING) || came_from(s, 'P', behind + 1, to, NOTHING);
    *cell(s, behind) = EMPTY;
    return en_passant;
}

/* `way` is 1 towards the h-file, and -1 towards the a-file. */
static bool castled(struct search *s, int8_t way)
{
    char *const home = &s->board[s->mover ? 4 : 60], *const corner = home + (way > 0 ? 3 : -4);
    const char king = 'K' ^ s->mover, rook = 'R' ^ s->mover;
    if (*home != EMPTY || home[way] != rook || home[2 * way] != king || home[3 * way] != EMPTY || *corner != EMPTY)
        return false;
    home[2 * way] = EMPTY;
    *corner = rook;
    home[way] = king;
    bool possible = !(survey(s->board) & ~s->check);
    home[way] = EMPTY;
    *home = king;
    possible = possible && !survey(s->board);
    *home = *corner = EMPTY;
    home[way] = rook;
    home[2 * way] = king;
    return possible;
}

/* Not inlined, so that boards without a check do not pay for its stack frame. */
__attribute__((noinline))
static bool has_last_move(const char *board, uint8_t check)
{
    struct search s;
    memcpy(s.board, board, SQUARES);
    s.check = check;
    s.mover = check == WHITE_CHECKED ? LOWER_CASE : 0;
    s.ahead = s.mover ? ROW : -ROW;
    const uint8_t square = (const char *)memchr(board, 'k' ^ s.mover, SQUARES) - board;
    s.king = square + (square & 56);
    find_checker(&s);

    /* The checker comes first, since it is nearly always he who moved. */
    uint8_t to = s.checker;
    do {
        const char kind = own(&s, to);
        const bool on_last_rank = rank(&s, to) == 8;
        if (kind == 'P') {
            if (!on_last_rank && pawn_moved(&s, to))
                return true;
        } else if (kind >= 'B' && kind <= 'R') {
            if (piece_moved(&s, kind, to) || (RULE_PROMOTION && on_last_rank && kind != 'K' && pawn_moved(&s, to)))
                return true;
        }
        to = (to + 9) & ~OFF_BOARD;
    } while (to != s.checker);
    return castled(&s, 1) || castled(&s, -1);
}
#endif

char validate(const char *line, uint8_t length)
{
    if (length != SQUARES)
        return 'I';
    const uint8_t found = survey(line);
    if (!found)
        return 'V';
    /* No legal move leaves the mover's own king attacked. */
    if (found == FAULT || (found == BOTH_CHECKED && (RULE_BOTH_IN_CHECK || RULE_IMPOSSIBLE_CHECK)))
        return 'I';
#if RULE_IMPOSSIBLE_CHECK
    if (!has_last_move(line, found))
        return 'I';
#endif
    return 'C';
}
