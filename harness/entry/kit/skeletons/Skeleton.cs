// Answers I, V or C for each board. Square 0 is a8 and square 63 is h1.
using BoardJudge;

static class Starter
{
    static char Verdict(Line line)
    {
        if (line.Length != 64) return 'I';
        // TODO: answer I for the other faults in STATEMENT.md, and C if a king is attacked. line[0] is a8.
        return 'V';
    }

    static void ValidateBoards(Line[] boards, byte[] answers)
    {
        for (int i = 0; i < boards.Length; i++) answers[i] = (byte)Verdict(boards[i]);
    }
}
