// Answers I, V or C for each board. Square 0 is a8 and square 63 is h1.
import java.nio.ByteBuffer;

class Starter {
    static char verdict(ByteBuffer line) {
        if (line.limit() != 64) return 'I';
        // TODO: answer I for the other faults in STATEMENT.md, and C if a king is attacked. line.get(0) is a8.
        return 'V';
    }

    static void validateBoards(ByteBuffer[] boards, byte[] answers) {
        for (int i = 0; i < boards.length; i++) answers[i] = (byte) verdict(boards[i]);
    }
}
