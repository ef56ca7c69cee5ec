/* Answers I, V or C for each board. Square 0 is a8 and square 63 is h1. */
#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "boardjudge.h"

/* The rules of this contest. */
static const bool BACK_RANK_PAWN = true;
static const bool BOTH_IN_CHECK = true;
static const bool IMPOSSIBLE_CHECK = false;
static const bool PROMOTION = false;

static char of_side(char man, bool white) { return (char)(white ? toupper(man) : tolower(man)); }
static bool belongs(char man, bool white) { return man != '.' && man == of_side(man, white); }
static int sign(int n) { return (n > 0) - (n < 0); }
static int beyond(int count, int usual) { return count > usual ? count - usual : 0; }
static int king(const char *board, bool white) { return (int)((const char *)memchr(board, of_side('k', white), 64) - board); }

static bool attacks(const char *board, int from, int to) {
    int down = to / 8 - from / 8, right = to % 8 - from % 8;
    bool straight = (down == 0) != (right == 0), diagonal = down != 0 && abs(down) == abs(right);
    char kind = of_side(board[from], false);
    if (kind == 'p') return abs(right) == 1 && down == (board[from] == 'P' ? -1 : 1);
    if (kind == 'n') return abs(down * right) == 2;
    if (kind == 'k') return from != to && abs(down) <= 1 && abs(right) <= 1;
    if (!(straight && kind != 'b') && !(diagonal && kind != 'r')) return false;
    int step = 8 * sign(down) + sign(right);
    for (int square = from + step; square != to; square += step)
        if (board[square] != '.') return false;
    return true;
}

static bool attacked(const char *board, int square, bool by_white) {
    for (int from = 0; from < 64; from++)
        if (belongs(board[from], by_white) && attacks(board, from, square)) return true;
    return false;
}

static bool in_check(const char *board, bool white) { return attacked(board, king(board, white), !white); }

static bool army_is_wrong(const char *board, bool white) {
    int count[128] = {0}, bishops[2] = {0};
    for (int square = 0; square < 64; square++) {
        if (!belongs(board[square], white)) continue;
        char kind = of_side(board[square], false);
        count[(int)kind]++;
        if (kind == 'b') bishops[(square / 8 + square % 8) % 2]++;
        if (BACK_RANK_PAWN && kind == 'p' && (square < 8 || square >= 56)) return true;
    }
    int promoted = beyond(count['q'], 1) + beyond(count['r'], 2) + beyond(count['n'], 2) + beyond(bishops[0], 1) +
                   beyond(bishops[1], 1);
    return count['k'] != 1 || count['p'] + promoted > 8 || (promoted > 0 && !PROMOTION);
}

static bool has_fault(const char *board) {
    return army_is_wrong(board, true) || army_is_wrong(board, false) ||
           attacks(board, king(board, true), king(board, false)) ||
           (BOTH_IN_CHECK && in_check(board, true) && in_check(board, false));
}

/* From here to `verdict`, the code serves IMPOSSIBLE_CHECK alone. `white` is the side that gave the check. */
static bool explains(const char *earlier, bool white) { return !has_fault(earlier) && !in_check(earlier, !white); }

/* Puts `man` back on `from`, and tries each of `prey` on the square `taken`. */
static bool takes_back(const char *board, bool white, char man, int from, int to, int taken, const char *prey) {
    char earlier[64];
    memcpy(earlier, board, 64);
    earlier[from] = man;
    earlier[to] = '.';
    for (; *prey; prey++) {
        earlier[taken] = of_side(*prey, !white);
        if (explains(earlier, white)) return true;
    }
    return false;
}

static bool pawn_came_from(const char *board, bool white, int from, int to) {
    int ahead = white ? -8 : 8, rank = white ? 8 - to / 8 : to / 8 + 1;
    char pawn = of_side('p', white);
    if (to == from + ahead || (to == from + 2 * ahead && rank == 4 && board[to - ahead] == '.'))
        return takes_back(board, white, pawn, from, to, to, ".");
    if (to / 8 != from / 8 + ahead / 8 || abs(to % 8 - from % 8) != 1) return false;
    bool en_passant = rank == 6 && board[to - ahead] == '.' && board[to + ahead] == '.';
    return takes_back(board, white, pawn, from, to, to, "qrbnp") ||
           (en_passant && takes_back(board, white, pawn, from, to, to - ahead, "p"));
}

static bool castled(const char *board, bool white, int file, const char *after, const char *before, int passed) {
    int home = white ? 56 : 0;
    char earlier[64];
    memcpy(earlier, board, 64);
    for (int i = 0; after[i]; i++) {
        if (board[home + file + i] != of_side(after[i], white)) return false;
        earlier[home + file + i] = of_side(before[i], white);
    }
    return !in_check(earlier, white) && !attacked(earlier, home + passed, !white) && explains(earlier, white);
}

static bool check_is_possible(const char *board, bool white) {
    for (int to = 0; to < 64; to++) {
        if (!belongs(board[to], white)) continue;
        char kind = of_side(board[to], false);
        bool last_rank = to / 8 == (white ? 0 : 7);
        bool was_pawn = kind == 'p' ? !last_rank : PROMOTION && last_rank && kind != 'k';
        for (int from = 0; from < 64; from++) {
            if (board[from] != '.') continue;
            if (kind != 'p' && attacks(board, to, from) && takes_back(board, white, board[to], from, to, to, ".qrbnp"))
                return true;
            if (was_pawn && pawn_came_from(board, white, from, to)) return true;
        }
    }
    return castled(board, white, 4, ".rk.", "k..r", 5) || castled(board, white, 0, "..kr.", "r...k", 3);
}

static char verdict(const char *line, size_t length) {
    if (length != 64 || strspn(line, "KQRBNPkqrbnp.") != 64 || has_fault(line)) return 'I';
    bool white = in_check(line, true), black = in_check(line, false);
    if (!white && !black) return 'V';
    return IMPOSSIBLE_CHECK && ((white && black) || !check_is_possible(line, black)) ? 'I' : 'C';
}

void validate_boards(const struct board *boards, size_t count, char *answers) {
    for (size_t i = 0; i < count; i++) answers[i] = verdict(boards[i].line, boards[i].length);
}
