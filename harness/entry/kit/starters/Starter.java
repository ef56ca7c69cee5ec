// Answers I, V or C for each board. Square 0 is a8 and square 63 is h1.
import java.nio.ByteBuffer;

class Starter {
    // The rules of this contest.
    static final boolean BACK_RANK_PAWN = true;
    static final boolean BOTH_IN_CHECK = true;
    static final boolean IMPOSSIBLE_CHECK = false;
    static final boolean PROMOTION = false;

    static char ofSide(char man, boolean white) {
        return white ? Character.toUpperCase(man) : Character.toLowerCase(man);
    }

    static boolean belongs(char man, boolean white) {
        return man != '.' && man == ofSide(man, white);
    }

    static int king(char[] board, boolean white) {
        return new String(board).indexOf(ofSide('k', white));
    }

    static boolean attacks(char[] board, int from, int to) {
        int down = to / 8 - from / 8, right = to % 8 - from % 8;
        boolean straight = (down == 0) != (right == 0), diagonal = down != 0 && Math.abs(down) == Math.abs(right);
        char kind = ofSide(board[from], false);
        if (kind == 'p') return Math.abs(right) == 1 && down == (board[from] == 'P' ? -1 : 1);
        if (kind == 'n') return Math.abs(down * right) == 2;
        if (kind == 'k') return Math.max(Math.abs(down), Math.abs(right)) == 1;
        if (!(straight && kind != 'b') && !(diagonal && kind != 'r')) return false;
        int step = 8 * Integer.signum(down) + Integer.signum(right);
        for (int square = from + step; square != to; square += step)
            if (board[square] != '.') return false;
        return true;
    }

    static boolean attacked(char[] board, int square, boolean byWhite) {
        for (int from = 0; from < 64; from++)
            if (belongs(board[from], byWhite) && attacks(board, from, square)) return true;
        return false;
    }

    static boolean inCheck(char[] board, boolean white) {
        return attacked(board, king(board, white), !white);
    }

    static boolean armyIsWrong(char[] board, boolean white) {
        int[] count = new int[128], bishops = new int[2];
        for (int square = 0; square < 64; square++) {
            if (!belongs(board[square], white)) continue;
            char kind = ofSide(board[square], false);
            count[kind]++;
            if (kind == 'b') bishops[(square / 8 + square % 8) % 2]++;
            if (BACK_RANK_PAWN && kind == 'p' && (square < 8 || square >= 56)) return true;
        }
        int promoted = Math.max(count['q'] - 1, 0) + Math.max(count['r'] - 2, 0) + Math.max(count['n'] - 2, 0)
                + Math.max(bishops[0] - 1, 0) + Math.max(bishops[1] - 1, 0);
        return count['k'] != 1 || count['p'] + promoted > 8 || (promoted > 0 && !PROMOTION);
    }

    static boolean hasFault(char[] board) {
        return armyIsWrong(board, true) || armyIsWrong(board, false)
                || attacks(board, king(board, true), king(board, false))
                || (BOTH_IN_CHECK && inCheck(board, true) && inCheck(board, false));
    }

    // From here to `verdict`, the code serves IMPOSSIBLE_CHECK alone. `white` is the side that gave the check.
    static boolean explains(char[] earlier, boolean white) {
        return !hasFault(earlier) && !inCheck(earlier, !white);
    }

    // Puts `man` back on `from`, and tries each of `prey` on the square `taken`.
    static boolean takesBack(char[] board, boolean white, char man, int from, int to, int taken, String prey) {
        char[] earlier = board.clone();
        earlier[from] = man;
        earlier[to] = '.';
        for (char victim : prey.toCharArray()) {
            earlier[taken] = ofSide(victim, !white);
            if (explains(earlier, white)) return true;
        }
        return false;
    }

    static boolean pawnCameFrom(char[] board, boolean white, int from, int to) {
        int ahead = white ? -8 : 8, rank = white ? 8 - to / 8 : to / 8 + 1;
        char pawn = ofSide('p', white);
        if (to == from + ahead || (to == from + 2 * ahead && rank == 4 && board[to - ahead] == '.'))
            return takesBack(board, white, pawn, from, to, to, ".");
        if (to / 8 != from / 8 + ahead / 8 || Math.abs(to % 8 - from % 8) != 1) return false;
        boolean enPassant = rank == 6 && board[to - ahead] == '.' && board[to + ahead] == '.';
        return takesBack(board, white, pawn, from, to, to, "qrbnp")
                || (enPassant && takesBack(board, white, pawn, from, to, to - ahead, "p"));
    }

    static boolean castled(char[] board, boolean white, int file, String after, String before, int passed) {
        int home = white ? 56 : 0;
        char[] earlier = board.clone();
        for (int i = 0; i < after.length(); i++) {
            if (board[home + file + i] != ofSide(after.charAt(i), white)) return false;
            earlier[home + file + i] = ofSide(before.charAt(i), white);
        }
        return !inCheck(earlier, white) && !attacked(earlier, home + passed, !white) && explains(earlier, white);
    }

    static boolean checkIsPossible(char[] board, boolean white) {
        for (int to = 0; to < 64; to++) {
            if (!belongs(board[to], white)) continue;
            char kind = ofSide(board[to], false);
            boolean lastRank = to / 8 == (white ? 0 : 7);
            boolean wasPawn = kind == 'p' ? !lastRank : PROMOTION && lastRank && kind != 'k';
            for (int from = 0; from < 64; from++) {
                if (board[from] != '.') continue;
                if (kind != 'p' && attacks(board, to, from)
                        && takesBack(board, white, board[to], from, to, to, ".qrbnp")) return true;
                if (wasPawn && pawnCameFrom(board, white, from, to)) return true;
            }
        }
        return castled(board, white, 4, ".rk.", "k..r", 5) || castled(board, white, 0, "..kr.", "r...k", 3);
    }

    static char verdict(char[] line) {
        for (char square : line)
            if ("KQRBNPkqrbnp.".indexOf(square) < 0) return 'I';
        if (line.length != 64 || hasFault(line)) return 'I';
        boolean white = inCheck(line, true), black = inCheck(line, false);
        if (!white && !black) return 'V';
        return IMPOSSIBLE_CHECK && ((white && black) || !checkIsPossible(line, black)) ? 'I' : 'C';
    }

    static void validateBoards(ByteBuffer[] boards, byte[] answers) {
        for (int i = 0; i < boards.length; i++) {
            char[] line = new char[boards[i].limit()];
            for (int square = 0; square < line.length; square++) line[square] = (char) (boards[i].get(square) & 0xff);
            answers[i] = (byte) verdict(line);
        }
    }
}
