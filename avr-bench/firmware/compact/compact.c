/* A small, fast chess board validator for the AVR, from boardjudge. Licence: MIT or Apache-2.0, as you choose.
 *
 * Add this file to your program, and declare (in C++, as extern "C"):
 *
 *     char validate(const char *line, uint8_t length);
 *
 * `line` is in RAM, and lists the squares from a8 to h1 as KQRBNP, kqrbnp or a dot. It needs no NUL, and is not changed.
 * The answer is 'I' (invalid), 'V' (valid) or 'C' (check). There is no static state, so interrupts may call it too.
 *
 * The part that takes the time is in assembly, as a raw string. That needs GNU C, which is avr-gcc's default.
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
enum { BLACK_CHECKED = 1, WHITE_CHECKED = 2, BOTH_CHECKED = 3, FAULT = 4 };

#ifdef __AVR_3_BYTE_PC__
#define RETURN_BYTES 3
#else
#define RETURN_BYTES 2
#endif

/* Tests everything but the last move. A promoted piece counts as a pawn, and a forbidden pawn as nine.
 *
 * Its labels divide it into parts for a profile. */
#if RULE_IMPOSSIBLE_CHECK
__attribute__((noinline, noclone))
#else
__attribute__((always_inline)) inline
#endif
static uint8_t survey(const char *board)
{
    /* Once the men are counted, the assembly has other names for some of these. */
    uint8_t white_pawns, white_pieces, white_king, black_pawns, black_pieces, black_king, weight, found;
    __asm__(R"(
    ; ---- Counting: a routine for each letter. X is just past the man, and `found` is where it was after a8.

    ; Counts one piece as beyond the starting set, if this bit is already set.
    .macro validate_extra pawns, pieces, bit
        sbrc \pieces, \bit
      .if %[promotion]
        inc \pawns
      .else
        rjmp .Lvalidate_no_man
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
        mov r30, r26
        sub r30, %[found]
        ; The colour is bit 0 of the file plus bit 0 of the row.
        andi r30, 9
        breq 1f
        cpi r30, 9
        breq 1f
        validate_one \pawns, \pieces, (%[bishops]+1)
        ret
    1:  validate_one \pawns, \pieces, %[bishops]
        ret
    .Lvalidate_\side\()_king:
        sbrc \pieces, %[king]
        rjmp .Lvalidate_no_man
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
    ; A stray byte or a man too many ends the scan, so its return address is dropped.
    .Lvalidate_no_man:
      .rept %[return_bytes]
        pop r30
      .endr
        %~jmp .Lvalidate_fault
    .size validate_count, . - validate_count
    .popsection

    ; ---- Looking for a check. `ldd` reaches only forwards, so Z lies `behind` bytes before the king.

    .macro validate_attacks square, pieces, file, byte, queen

    ; Goes to `off` unless the board goes on for so many files to the right and rows down. It is known to go on
    ; for `sure` rows.
    .macro validate_room files, rows, sure, off
      .if \files > 0
        cpi \file, 8 - (\files)
        brsh \off
      .elseif \files < 0
        cpi \file, -(\files)
        brlo \off
      .endif
      .if \rows > \sure
        cpi \square, 64 - 8 * (\rows)
        brsh \off
      .elseif \rows < -\sure
        cpi \square, -8 * (\rows)
        brlo \off
      .endif
    .endm

    .macro validate_ray behind, files, rows, sure, longest
      .irp distance, 1, 2, 3, 4, 5, 6, 7
        .if \distance <= \longest
          validate_room (\files*\distance), (\rows*\distance), \sure, 2f
          ldd \byte, Z + \behind + (8 * \rows + \files) * \distance
          .if \distance < \longest
            cpse \byte, __tmp_reg__
          .endif
          rjmp 1f
        .endif
      .endr
    5:  rjmp .Lvalidate_attacked
    1:  sub \byte, \queen
      .if \files && \rows
        breq 5b
        cpi \byte, 'B' - 'Q'
        breq 5b
      .else
        cpi \byte, 'R' - 'Q' + 1
        brlo 5b
      .endif
    2:
    .endm

    ; Where another row lies beyond, a leap over the side still lands on the board. The file is then tested only
    ; once the man is found, by the `validate_found` with the same labels.
    .macro validate_leap found, back, behind, files, rows, fewest, compare, letter
      .if \fewest == 0
        validate_room \files, 0, 0, 1f
      .endif
        ldd \byte, Z + \behind + 8 * \rows + \files
        \compare \byte, \letter
        breq \found
    1:
    \back:
    .endm

    .macro validate_found found, back, files, fewest
    \found:
      .if \fewest
        validate_room \files, 0, 0, \back
        rjmp .Lvalidate_attacked
      .endif
    .endm

    ; Looks at the squares after the king if `way` is 1, and at those before him if it is -1. That way lie at least
    ; `fewest` rows, and at most `most`.
    .macro validate_half behind, way, fewest, most
    validate_lines.\fewest\behind:
        sbrs \pieces, %[rooks]
        rjmp 3f
        validate_ray \behind, \way, 0, 0, 7
    3:
      .if \fewest == 0
        ; The king's next row is tested once here, for all that follow.
        .if \way > 0
          cpi \square, 56
          brlo 4f
        .else
          cpi \square, 8
          brsh 4f
        .endif
        rjmp 6f
    4:
        .set .Lvalidate_sure, 1
      .else
        .set .Lvalidate_sure, \fewest
      .endif
        sbrs \pieces, %[rooks]
        rjmp 3f
        validate_ray \behind, 0, \way, .Lvalidate_sure, \most
    3:  sbrs \pieces, %[bishops]
        rjmp 3f
        validate_ray \behind, -1, \way, .Lvalidate_sure, \most
        validate_ray \behind, 1, \way, .Lvalidate_sure, \most
    validate_leaps.\fewest\behind:
    3:  sbrs \pieces, %[knights]
        rjmp 3f
        subi \queen, 'Q' - 'N'
        validate_leap 11f, 21, \behind, -2, \way, \fewest, cp, \queen
        validate_leap 12f, 22, \behind, 2, \way, \fewest, cp, \queen
        validate_room 0, (2*\way), .Lvalidate_sure, 4f
        validate_leap 13f, 23, \behind, -1, (2*\way), \fewest, cp, \queen
        validate_leap 14f, 24, \behind, 1, (2*\way), \fewest, cp, \queen
    4:  subi \queen, 'N' - 'Q'
      ; White's pawns attack from the row after the king, and Black's from the row before.
      .if \way > 0
    3:  cpi \queen, 'Q'
      .else
    3:  cpi \queen, 'q'
      .endif
        brne 6f
        validate_leap 15f, 25, \behind, -1, \way, \fewest, cpi, ('P'+16-16*\way)
        validate_leap 16f, 26, \behind, 1, \way, \fewest, cpi, ('P'+16-16*\way)
        rjmp 6f
        validate_found 11, 21b, -2, \fewest
        validate_found 12, 22b, 2, \fewest
        validate_found 13, 23b, -1, \fewest
        validate_found 14, 24b, 1, \fewest
        validate_found 15, 25b, -1, \fewest
        validate_found 16, 26b, 1, \fewest
        rjmp .Lvalidate_attacked
    6:
    .endm

    ; Adds one to `found` if the king on `square` is attacked by the side that has these pieces and this queen.
    .Lvalidate_attacks:
        movw r30, r26
        add r30, \square
        adc r31, __zero_reg__
        mov \file, \square
        andi \file, 7
        ; The lower bit of each pair comes to mean that some piece moves in that way.
        mov \byte, \pieces
        lsr \byte
        or \pieces, \byte
        sbrc \byte, %[queen] - 1
        ori \pieces, (1 << %[rooks]) + (1 << %[bishops])
        ; Each half of the board has its own code, which need not test for the far edge until it is near.
        sbrc \square, 5
        rjmp 9f
        validate_half 0, 1, 4, 7
        sbiw r30, 63
        validate_half 63, -1, 0, 3
        ret
    .Lvalidate_attacked:
        inc %[found]
        ret
    9:  validate_half 0, 1, 0, 3
        sbiw r30, 63
        validate_half 63, -1, 4, 7
        ret
    .endm

    ; ---- The survey itself.

    validate_scan:
        ldi r31, pm_hi8(validate_count)
        ldi r30, '.'
        mov __tmp_reg__, r30
        clr %[white_pawns]
        clr %[white_pieces]
        clr %[black_pawns]
        clr %[black_pieces]
        mov %[found], r26
        inc %[found]
      .irp row, 0, 1, 2, 3, 4, 5, 6, 7
        .if \row == 0 || \row == 7
          ldi %[weight], %[back_rank_weight]
        .elseif \row == 1
          ldi %[weight], 1
        .endif
        .rept 8
          ld r30, X+
          cpse r30, __tmp_reg__
          icall
        .endr
      .endr

    validate_kings:
        cpi %[white_pawns], %[too_many]
        brsh .Lvalidate_fault
        cpi %[black_pawns], %[too_many]
        brsh .Lvalidate_fault
        mov r30, %[white_pieces]
        and r30, %[black_pieces]
        brpl .Lvalidate_fault
        sub %[white_king], %[found]
        sub %[black_king], %[found]
        ; Kings touch when they are within nine bytes and one file of each other.
        mov r30, %[white_king]
        sub r30, %[black_king]
        subi r30, -9
        cpi r30, 19
        brsh 1f
        mov r30, %[white_king]
        andi r30, 7
        mov r31, %[black_king]
        andi r31, 7
        sub r30, r31
        inc r30
        cpi r30, 3
        brsh 1f
    .Lvalidate_fault:
        ldi %[found], %[fault]
        rjmp .Lvalidate_done
    1:  clr %[found]
        subi r26, 64
        sbc r27, __zero_reg__
        ldi %[weight], 'q'
        rcall .Lvalidate_attacks
        lsl %[found]
        mov %[white_king], %[black_king]
        mov %[black_pieces], %[white_pieces]
        ldi %[weight], 'Q'
        rcall .Lvalidate_attacks
        rjmp .Lvalidate_done
        validate_attacks %[white_king], %[black_pieces], %[white_pawns], %[black_pawns], %[weight]
    .Lvalidate_done:
    )"
    : [white_pawns] "=&d"(white_pawns), [white_pieces] "=&d"(white_pieces), [white_king] "=&d"(white_king),
      [black_pawns] "=&d"(black_pawns), [black_pieces] "=&d"(black_pieces), [black_king] "=&d"(black_king),
      [weight] "=&d"(weight), [found] "=&d"(found), "+x"(board)
    : [rooks] "n"(ROOKS), [knights] "n"(KNIGHTS), [bishops] "n"(BISHOPS), [queen] "n"(QUEEN), [king] "n"(KING),
      [too_many] "n"(TOO_MANY_PAWNS), [fault] "n"(FAULT), [promotion] "n"(RULE_PROMOTION),
      [back_rank_weight] "n"(RULE_BACK_RANK_PAWN ? TOO_MANY_PAWNS : 1), [return_bytes] "n"(RETURN_BYTES)
    : "r30", "r31", "memory");
    return found;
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

/* A second copy would define the labels of the assembly again. */
__attribute__((noinline, noclone))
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
