package boardjudge;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Makes a program of validateBoards: javac -d . Driver.java Mine.java; java boardjudge.Driver Mine boards.txt.
 * When the judge sets BOARDJUDGE_CALLS, it answers the judge's timed calls instead.
 */
public final class Driver {
    private static final int BATCH = 50_000, ROW = 50, TABLE = 64;

    private Driver() {}

    public static void main(String[] words) throws Throwable {
        Method function = Class.forName(words[0]).getDeclaredMethod("validateBoards", ByteBuffer[].class, byte[].class);
        function.setAccessible(true);
        String calls = System.getenv("BOARDJUDGE_CALLS");
        try {
            if (calls != null) answerCalls(calls.split(" "), function);
            else answerFile(Files.readAllBytes(Path.of(words[1])), function);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        System.exit(0);
    }

    private static void answerCalls(String[] setting, Method function) throws Exception {
        String descriptors = "/proc/self/fd/";
        try (RandomAccessFile file = new RandomAccessFile(descriptors.concat(setting[0]), "rw");
                InputStream go = new FileInputStream(descriptors.concat(setting[1]));
                OutputStream done = new FileOutputStream(descriptors.concat(setting[2]))) {
            ByteBuffer memory = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, file.length());
            memory.order(ByteOrder.nativeOrder());
            // No page is first touched on the clock.
            for (int at = 0; at < memory.capacity(); at += 4096) memory.put(at, (byte) 0);
            for (done.write(0); go.read() >= 0; done.write(0)) {
                ByteBuffer[] boards = new ByteBuffer[(int) memory.getLong(8)];
                for (int at = 0; at < boards.length; at++)
                    boards[at] = memory.slice((int) memory.getLong(TABLE + 16 * at), (int) memory.getLong(TABLE + 16 * at + 8));
                byte[] answers = new byte[boards.length];
                function.invoke(null, boards, answers);
                memory.put((int) memory.getLong(16), answers);
            }
        }
    }

    private static void answerFile(byte[] text, Method function) throws Exception {
        // What the function prints goes to stderr, so that it is not taken for answers.
        PrintStream out = System.out;
        System.setOut(System.err);
        ByteBuffer memory = ByteBuffer.allocateDirect(text.length).put(text);
        List<ByteBuffer> lines = new ArrayList<>();
        for (int start = 0, end; start < text.length; start = end + 1) {
            end = start;
            while (end < text.length && text[end] != '\n') end++;
            lines.add(memory.slice(start, end - start - (end > start && text[end - 1] == '\r' ? 1 : 0)));
        }
        String[] sizes = System.getenv().getOrDefault("BOARDJUDGE_BATCH", Integer.toString(BATCH)).split(" ");
        long spent = 0;
        for (int first = 0, call = 0, batch; first < lines.size(); first += batch) {
            batch = Math.max(1, Integer.parseInt(sizes[call++ % sizes.length]));
            ByteBuffer[] boards = lines.subList(first, Math.min(first + batch, lines.size())).toArray(new ByteBuffer[0]);
            byte[] answers = new byte[boards.length];
            long start = System.nanoTime();
            function.invoke(null, boards, answers);
            spent += System.nanoTime() - start;
            StringBuilder letters = new StringBuilder();
            for (int at = 0; at < answers.length; at++) {
                letters.append("IVC".indexOf(answers[at]) >= 0 ? (char) answers[at] : '?');
                if ((first + at + 1) % ROW == 0 || first + at + 1 == lines.size()) letters.append('\n');
            }
            out.print(letters);
            out.flush();
        }
        out.printf(Locale.ROOT, "Time To Validate = %.6f seconds%n", spent / 1e9);
        out.flush();
    }
}
