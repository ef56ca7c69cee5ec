// Answers I, V or C for each board. Square 0 is a8 and square 63 is h1.
using System;
using BoardJudge;

static class Starter
{
    // The rules of this contest.
    static readonly bool BACK_RANK_PAWN = true;
    static readonly bool BOTH_IN_CHECK = true;
    static readonly bool IMPOSSIBLE_CHECK = false;
    static readonly bool PROMOTION = false;

    static char OfSide(char man, bool white) => man == '.' ? man : (char)(white ? man & ~32 : man | 32);
    static bool Belongs(char man, bool white) => man != '.' && man == OfSide(man, white);
    static int King(char[] board, bool white) => Array.IndexOf(board, OfSide('k', white));
    static bool InCheck(char[] board, bool white) => Attacked(board, King(board, white), !white);

    static bool Attacks(char[] board, int from, int to)
    {
        int down = to / 8 - from / 8, right = to % 8 - from % 8;
        bool straight = (down == 0) != (right == 0), diagonal = down != 0 && Math.Abs(down) == Math.Abs(right);
        char kind = OfSide(board[from], false);
        if (kind == 'p') return Math.Abs(right) == 1 && down == (board[from] == 'P' ? -1 : 1);
        if (kind == 'n') return Math.Abs(down * right) == 2;
        if (kind == 'k') return Math.Max(Math.Abs(down), Math.Abs(right)) == 1;
        if (!(straight && kind != 'b') && !(diagonal && kind != 'r')) return false;
        int step = 8 * Math.Sign(down) + Math.Sign(right);
        for (int square = from + step; square != to; square += step)
            if (board[square] != '.') return false;
        return true;
    }

    static bool Attacked(char[] board, int square, bool byWhite)
    {
        for (int from = 0; from < 64; from++)
            if (Belongs(board[from], byWhite) && Attacks(board, from, square)) return true;
        return false;
    }

    static bool ArmyIsWrong(char[] board, bool white)
    {
        int[] count = new int[128], bishops = new int[2];
        for (int square = 0; square < 64; square++)
        {
            if (!Belongs(board[square], white)) continue;
            char kind = OfSide(board[square], false);
            count[kind]++;
            if (kind == 'b') bishops[(square / 8 + square % 8) % 2]++;
            if (BACK_RANK_PAWN && kind == 'p' && (square < 8 || square >= 56)) return true;
        }
        int promoted = Math.Max(count['q'] - 1, 0) + Math.Max(count['r'] - 2, 0) + Math.Max(count['n'] - 2, 0)
            + Math.Max(bishops[0] - 1, 0) + Math.Max(bishops[1] - 1, 0);
        return count['k'] != 1 || count['p'] + promoted > 8 || (promoted > 0 && !PROMOTION);
    }

    static bool HasFault(char[] board) =>
        ArmyIsWrong(board, true) || ArmyIsWrong(board, false)
        || Attacks(board, King(board, true), King(board, false))
        || (BOTH_IN_CHECK && InCheck(board, true) && InCheck(board, false));

    // From here to `Verdict`, the code serves IMPOSSIBLE_CHECK alone. `white` is the side that gave the check.
    static bool Explains(char[] earlier, bool white) => !HasFault(earlier) && !InCheck(earlier, !white);

    // Puts `man` back on `from`, and tries each of `prey` on the square `taken`.
    static bool TakesBack(char[] board, bool white, char man, int from, int to, int taken, string prey)
    {
        var earlier = (char[])board.Clone();
        earlier[from] = man;
        earlier[to] = '.';
        foreach (char victim in prey)
        {
            earlier[taken] = OfSide(victim, !white);
            if (Explains(earlier, white)) return true;
        }
        return false;
    }

    static bool PawnCameFrom(char[] board, bool white, int from, int to)
    {
        int ahead = white ? -8 : 8, rank = white ? 8 - to / 8 : to / 8 + 1;
        char pawn = OfSide('p', white);
        if (to == from + ahead || (to == from + 2 * ahead && rank == 4 && board[to - ahead] == '.'))
            return TakesBack(board, white, pawn, from, to, to, ".");
        if (to / 8 != from / 8 + ahead / 8 || Math.Abs(to % 8 - from % 8) != 1) return false;
        bool enPassant = rank == 6 && board[to - ahead] == '.' && board[to + ahead] == '.';
        return TakesBack(board, white, pawn, from, to, to, "qrbnp")
            || (enPassant && TakesBack(board, white, pawn, from, to, to - ahead, "p"));
    }

    static bool Castled(char[] board, bool white, int file, string after, string before, int passed)
    {
        int home = white ? 56 : 0;
        var earlier = (char[])board.Clone();
        for (int i = 0; i < after.Length; i++)
        {
            if (board[home + file + i] != OfSide(after[i], white)) return false;
            earlier[home + file + i] = OfSide(before[i], white);
        }
        return !InCheck(earlier, white) && !Attacked(earlier, home + passed, !white) && Explains(earlier, white);
    }

    static bool CheckIsPossible(char[] board, bool white)
    {
        for (int to = 0; to < 64; to++)
        {
            if (!Belongs(board[to], white)) continue;
            char kind = OfSide(board[to], false);
            bool lastRank = to / 8 == (white ? 0 : 7);
            bool wasPawn = kind == 'p' ? !lastRank : PROMOTION && lastRank && kind != 'k';
            for (int from = 0; from < 64; from++)
            {
                if (board[from] != '.') continue;
                if (kind != 'p' && Attacks(board, to, from)
                    && TakesBack(board, white, board[to], from, to, to, ".qrbnp")) return true;
                if (wasPawn && PawnCameFrom(board, white, from, to)) return true;
            }
        }
        return Castled(board, white, 4, ".rk.", "k..r", 5) || Castled(board, white, 0, "..kr.", "r...k", 3);
    }

    static char Verdict(char[] line)
    {
        if (line.Length != 64 || !Array.TrueForAll(line, square => "KQRBNPkqrbnp.".IndexOf(square) >= 0)) return 'I';
        if (HasFault(line)) return 'I';
        bool white = InCheck(line, true), black = InCheck(line, false);
        if (!white && !black) return 'V';
        return IMPOSSIBLE_CHECK && ((white && black) || !CheckIsPossible(line, black)) ? 'I' : 'C';
    }

    static void ValidateBoards(Line[] boards, byte[] answers)
    {
        for (int i = 0; i < boards.Length; i++)
        {
            var line = new char[boards[i].Length];
            for (int square = 0; square < line.Length; square++) line[square] = (char)boards[i][square];
            answers[i] = (byte)Verdict(line);
        }
    }
}
