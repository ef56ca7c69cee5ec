// Answers I, V or C for each board. Square 0 is a8 and square 63 is h1.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>
#include <string_view>

#include "boardjudge.h"

// The rules of this contest.
constexpr bool BACK_RANK_PAWN = true;
constexpr bool BOTH_IN_CHECK = true;
constexpr bool IMPOSSIBLE_CHECK = false;
constexpr bool PROMOTION = false;

namespace {

using Board = std::string;

char ofSide(char man, bool white) { return static_cast<char>(white ? std::toupper(man) : std::tolower(man)); }
bool belongs(char man, bool white) { return man != '.' && man == ofSide(man, white); }
int king(const Board &board, bool white) { return static_cast<int>(board.find(ofSide('k', white))); }

bool attacks(const Board &board, int from, int to) {
    const int down = to / 8 - from / 8, right = to % 8 - from % 8;
    const bool straight = (down == 0) != (right == 0), diagonal = down != 0 && std::abs(down) == std::abs(right);
    const char kind = ofSide(board[from], false);
    if (kind == 'p') return std::abs(right) == 1 && down == (board[from] == 'P' ? -1 : 1);
    if (kind == 'n') return std::abs(down * right) == 2;
    if (kind == 'k') return std::max(std::abs(down), std::abs(right)) == 1;
    if (!(straight && kind != 'b') && !(diagonal && kind != 'r')) return false;
    const int step = 8 * std::clamp(down, -1, 1) + std::clamp(right, -1, 1);
    for (int square = from + step; square != to; square += step)
        if (board[square] != '.') return false;
    return true;
}

bool attacked(const Board &board, int square, bool byWhite) {
    for (int from = 0; from < 64; from++)
        if (belongs(board[from], byWhite) && attacks(board, from, square)) return true;
    return false;
}

bool inCheck(const Board &board, bool white) { return attacked(board, king(board, white), !white); }

bool armyIsWrong(const Board &board, bool white) {
    int count[128] = {}, bishops[2] = {};
    for (int square = 0; square < 64; square++) {
        if (!belongs(board[square], white)) continue;
        const int kind = ofSide(board[square], false);
        count[kind]++;
        if (kind == 'b') bishops[(square / 8 + square % 8) % 2]++;
        if (BACK_RANK_PAWN && kind == 'p' && (square < 8 || square >= 56)) return true;
    }
    const auto beyond = [](int men, int usual) { return std::max(men - usual, 0); };
    const int promoted = beyond(count['q'], 1) + beyond(count['r'], 2) + beyond(count['n'], 2) +
                         beyond(bishops[0], 1) + beyond(bishops[1], 1);
    return count['k'] != 1 || count['p'] + promoted > 8 || (promoted > 0 && !PROMOTION);
}

bool hasFault(const Board &board) {
    return armyIsWrong(board, true) || armyIsWrong(board, false) ||
           attacks(board, king(board, true), king(board, false)) ||
           (BOTH_IN_CHECK && inCheck(board, true) && inCheck(board, false));
}

// From here to `verdict`, the code serves IMPOSSIBLE_CHECK alone. `white` is the side that gave the check.
bool explains(const Board &earlier, bool white) { return !hasFault(earlier) && !inCheck(earlier, !white); }

// Puts `man` back on `from`, and tries each of `prey` on the square `taken`.
bool takesBack(Board earlier, bool white, char man, int from, int to, int taken, std::string_view prey) {
    earlier[from] = man;
    earlier[to] = '.';
    return std::any_of(prey.begin(), prey.end(), [&](char victim) {
        earlier[taken] = ofSide(victim, !white);
        return explains(earlier, white);
    });
}

bool pawnCameFrom(const Board &board, bool white, int from, int to) {
    const int ahead = white ? -8 : 8, rank = white ? 8 - to / 8 : to / 8 + 1;
    const char pawn = ofSide('p', white);
    if (to == from + ahead || (to == from + 2 * ahead && rank == 4 && board[to - ahead] == '.'))
        return takesBack(board, white, pawn, from, to, to, ".");
    if (to / 8 != from / 8 + ahead / 8 || std::abs(to % 8 - from % 8) != 1) return false;
    const bool enPassant = rank == 6 && board[to - ahead] == '.' && board[to + ahead] == '.';
    return takesBack(board, white, pawn, from, to, to, "qrbnp") ||
           (enPassant && takesBack(board, white, pawn, from, to, to - ahead, "p"));
}

bool castled(Board board, bool white, int file, std::string_view after, std::string_view before, int passed) {
    const int home = white ? 56 : 0;
    for (size_t i = 0; i < after.size(); i++) {
        if (board[home + file + i] != ofSide(after[i], white)) return false;
        board[home + file + i] = ofSide(before[i], white);
    }
    return !inCheck(board, white) && !attacked(board, home + passed, !white) && explains(board, white);
}

bool checkIsPossible(const Board &board, bool white) {
    for (int to = 0; to < 64; to++) {
        if (!belongs(board[to], white)) continue;
        const char kind = ofSide(board[to], false);
        const bool lastRank = to / 8 == (white ? 0 : 7);
        const bool wasPawn = kind == 'p' ? !lastRank : PROMOTION && lastRank && kind != 'k';
        for (int from = 0; from < 64; from++) {
            if (board[from] != '.') continue;
            if (kind != 'p' && attacks(board, to, from) && takesBack(board, white, board[to], from, to, to, ".qrbnp"))
                return true;
            if (wasPawn && pawnCameFrom(board, white, from, to)) return true;
        }
    }
    return castled(board, white, 4, ".rk.", "k..r", 5) || castled(board, white, 0, "..kr.", "r...k", 3);
}

char verdict(const Board &line) {
    if (line.size() != 64 || line.find_first_not_of("KQRBNPkqrbnp.") != Board::npos || hasFault(line)) return 'I';
    const bool white = inCheck(line, true), black = inCheck(line, false);
    if (!white && !black) return 'V';
    return IMPOSSIBLE_CHECK && ((white && black) || !checkIsPossible(line, black)) ? 'I' : 'C';
}

}  // namespace

void validate_boards(const board *boards, size_t count, char *answers) {
    for (size_t i = 0; i < count; i++) answers[i] = verdict(Board(boards[i].line, boards[i].length));
}
