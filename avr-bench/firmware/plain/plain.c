/* A validator written the ordinary way: count the men, then look outwards from each king.
 *
 * The judge defines each RULE_ macro as 0 or 1. Squares run from a8 (0) to h1 (63), so row 0 is Black's back rank.
 */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { WHITE, BLACK };
enum { KING, QUEEN, ROOK, BISHOP, KNIGHT, PAWN, KINDS };
enum { SQUARES = 64, EMPTY = '.', OFF_BOARD = 0, LOWER_CASE = 'a' - 'A' };

struct side {
    uint8_t count[KINDS];
    uint8_t bishops[2]; /* by the colour of their squares */
    uint8_t king;
};

struct step {
    int8_t rows, files;
};

/* The straight lines come first, then the diagonals. */
static const struct step LINES[8] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};
static const struct step JUMPS[8] = {{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}};

static char man_of(uint8_t colour, char white_man)
{
    return colour == WHITE ? white_man : white_man + LOWER_CASE;
}

static int8_t forward(uint8_t colour)
{
    return colour == WHITE ? -1 : 1;
}

static char at(const char *board, int8_t row, int8_t file)
{
    return (uint8_t)row < 8 && (uint8_t)file < 8 ? board[(uint8_t)(row * 8 + file)] : OFF_BOARD;
}

static uint8_t kind_of(char man)
{
    switch (man | LOWER_CASE) {
    case 'p': return PAWN;
    case 'n': return KNIGHT;
    case 'b': return BISHOP;
    case 'r': return ROOK;
    case 'q': return QUEEN;
    case 'k': return KING;
    default:  return KINDS;
    }
}

/* False if a byte is no man, or a pawn stands where it may not. */
static bool count_men(const char *board, struct side sides[2])
{
    for (uint8_t square = 0; square < SQUARES; square++) {
        const char man = board[square];
        if (man == EMPTY)
            continue;
        const uint8_t kind = kind_of(man), row = square / 8;
        if (kind == KINDS || (RULE_BACK_RANK_PAWN && kind == PAWN && (row == 0 || row == 7)))
            return false;
        struct side *side = &sides[man & LOWER_CASE ? BLACK : WHITE];
        side->count[kind]++;
        if (kind == KING)
            side->king = square;
        if (kind == BISHOP)
            side->bishops[(row + square) % 2]++;
    }
    return true;
}

static uint8_t beyond(uint8_t count, uint8_t usual)
{
    return count > usual ? count - usual : 0;
}

static bool has_possible_men(const struct side *side)
{
    const uint8_t promoted = beyond(side->count[QUEEN], 1) + beyond(side->count[ROOK], 2)
        + beyond(side->count[KNIGHT], 2) + beyond(side->bishops[0], 1) + beyond(side->bishops[1], 1);
    return side->count[KING] == 1 && side->count[PAWN] + promoted <= 8 && (RULE_PROMOTION || promoted == 0);
}

static bool touch(uint8_t a, uint8_t b)
{
    const int8_t rows = a / 8 - b / 8, files = a % 8 - b % 8;
    return rows >= -1 && rows <= 1 && files >= -1 && files <= 1;
}

static char first_man(const char *board, int8_t row, int8_t file, struct step step)
{
    char man;
    do
        man = at(board, row += step.rows, file += step.files);
    while (man == EMPTY);
    return man;
}

/* Whether a man of `enemy`, other than its king, attacks the square. */
static bool is_attacked(const char *board, uint8_t square, uint8_t enemy)
{
    const int8_t row = square / 8, file = square % 8, pawn_row = row - forward(enemy);
    const char pawn = man_of(enemy, 'P'), knight = man_of(enemy, 'N'), queen = man_of(enemy, 'Q');
    if (at(board, pawn_row, file - 1) == pawn || at(board, pawn_row, file + 1) == pawn)
        return true;
    for (uint8_t i = 0; i < 8; i++) {
        const char man = first_man(board, row, file, LINES[i]);
        if (man == queen || man == man_of(enemy, i < 4 ? 'R' : 'B'))
            return true;
        if (at(board, row + JUMPS[i].rows, file + JUMPS[i].files) == knight)
            return true;
    }
    return false;
}

/* False if the board has a fault that counting can find. */
static bool survey(const char *board, struct side sides[2])
{
    memset(sides, 0, 2 * sizeof *sides);
    return count_men(board, sides) && has_possible_men(&sides[WHITE]) && has_possible_men(&sides[BLACK])
        && !touch(sides[WHITE].king, sides[BLACK].king);
}

#if RULE_IMPOSSIBLE_CHECK
/* The rest takes one move back on a copy of the board. `mover` is the side that gives check. */

static bool could_precede(const char *board, uint8_t mover)
{
    struct side sides[2];
    const char *enemy_king = memchr(board, man_of(!mover, 'K'), SQUARES);
    return !is_attacked(board, enemy_king - board, mover) && survey(board, sides);
}

/* Whether `man` can have come from `from` to `to`, where `taken` stood. */
static bool take_back(const char *board, uint8_t mover, char man, uint8_t from, uint8_t to, char taken)
{
    char earlier[SQUARES];
    memcpy(earlier, board, SQUARES);
    earlier[from] = man;
    earlier[to] = taken;
    return could_precede(earlier, mover);
}

static bool take_back_capture(const char *board, uint8_t mover, char man, uint8_t from, uint8_t to)
{
    for (const char *taken = "PNBRQ"; *taken; taken++)
        if (take_back(board, mover, man, from, to, man_of(!mover, *taken)))
            return true;
    return false;
}

static bool piece_moved(const char *board, uint8_t mover, uint8_t to)
{
    const char man = board[to];
    const uint8_t kind = kind_of(man);
    for (uint8_t i = kind == BISHOP ? 4 : 0; i < (kind == ROOK ? 4 : 8); i++) {
        const struct step step = kind == KNIGHT ? JUMPS[i] : LINES[i];
        int8_t row = to / 8, file = to % 8;
        while (at(board, row += step.rows, file += step.files) == EMPTY) {
            const uint8_t from = row * 8 + file;
            if (take_back(board, mover, man, from, to, EMPTY) || take_back_capture(board, mover, man, from, to))
                return true;
            if (kind == KING || kind == KNIGHT)
                break;
        }
    }
    return false;
}

/* Ranks count from 1 at the side's own back rank. */
static uint8_t rank_for(uint8_t colour, uint8_t square)
{
    return colour == WHITE ? 8 - square / 8 : square / 8 + 1;
}

static bool took_en_passant(const char *board, uint8_t mover, uint8_t from, uint8_t to)
{
    const int8_t ahead = 8 * forward(mover);
    if (rank_for(mover, to) != 6 || board[to - ahead] != EMPTY || board[to + ahead] != EMPTY)
        return false;
    char earlier[SQUARES];
    memcpy(earlier, board, SQUARES);
    earlier[to - ahead] = man_of(!mover, 'P');
    return take_back(earlier, mover, board[to], from, to, EMPTY);
}

static bool pawn_moved(const char *board, uint8_t mover, uint8_t to)
{
    const char pawn = man_of(mover, 'P');
    const int8_t row = to / 8 - forward(mover), file = to % 8, ahead = 8 * forward(mover);
    if (at(board, row, file) == EMPTY) {
        const uint8_t twice = to - 2 * ahead;
        if (take_back(board, mover, pawn, to - ahead, to, EMPTY))
            return true;
        if (rank_for(mover, to) == 4 && board[twice] == EMPTY && take_back(board, mover, pawn, twice, to, EMPTY))
            return true;
    }
    for (int8_t side = -1; side <= 1; side += 2) {
        const uint8_t from = to - ahead + side;
        if (at(board, row, file + side) != EMPTY)
            continue;
        if (take_back_capture(board, mover, pawn, from, to) || took_en_passant(board, mover, from, to))
            return true;
    }
    return false;
}

/* `side` is 1 towards the h-file, and -1 towards the a-file. */
static bool castled(const char *board, uint8_t mover, int8_t side, uint8_t enemy_king)
{
    const uint8_t home = mover == WHITE ? 60 : 4, rook = home + side, king = rook + side;
    const uint8_t corner = side > 0 ? home + 3 : home - 4;
    if (board[king] != man_of(mover, 'K') || board[rook] != man_of(mover, 'R') || board[home] != EMPTY
        || board[corner] != EMPTY || board[king + side] != EMPTY)
        return false;
    char earlier[SQUARES];
    memcpy(earlier, board, SQUARES);
    earlier[home] = board[king];
    earlier[corner] = board[rook];
    earlier[king] = earlier[rook] = EMPTY;
    return could_precede(earlier, mover) && !is_attacked(earlier, home, !mover)
        && !is_attacked(earlier, rook, !mover) && !touch(rook, enemy_king);
}

static bool has_last_move(const char *board, uint8_t mover, uint8_t enemy_king)
{
    for (uint8_t to = 0; to < SQUARES; to++) {
        const char man = board[to];
        const uint8_t kind = kind_of(man);
        if (man == EMPTY || (man & LOWER_CASE ? BLACK : WHITE) != mover)
            continue;
        /* A pawn that reaches the last rank does not stay a pawn. */
        const bool was_pawn = rank_for(mover, to) == 8 ? RULE_PROMOTION && kind != KING && kind != PAWN : kind == PAWN;
        if (was_pawn && pawn_moved(board, mover, to))
            return true;
        if (kind != PAWN && piece_moved(board, mover, to))
            return true;
    }
    return castled(board, mover, 1, enemy_king) || castled(board, mover, -1, enemy_king);
}
#endif

char validate(const char *line, uint8_t length)
{
    struct side sides[2];
    if (length != SQUARES || !survey(line, sides))
        return 'I';

    const bool white_checked = is_attacked(line, sides[WHITE].king, BLACK);
    const bool black_checked = is_attacked(line, sides[BLACK].king, WHITE);
    if (!white_checked && !black_checked)
        return 'V';
    /* No legal move leaves the mover's own king attacked. */
    if (white_checked && black_checked)
        return RULE_BOTH_IN_CHECK || RULE_IMPOSSIBLE_CHECK ? 'I' : 'C';
#if RULE_IMPOSSIBLE_CHECK
    const uint8_t mover = white_checked ? BLACK : WHITE;
    if (!has_last_move(line, mover, sides[!mover].king))
        return 'I';
#endif
    return 'C';
}
