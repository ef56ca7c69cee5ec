// Makes a program of ValidateBoards: mcs -unsafe -main:BoardJudge.Driver -out:a.exe Driver.cs Mine.cs; mono a.exe boards.txt
// When the judge sets BOARDJUDGE_CALLS, it answers the judge's timed calls instead.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

namespace BoardJudge
{
    /// <summary>The bytes of one line, without its ending. It is valid during the call alone.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Line
    {
        public readonly byte* Start;
        readonly long length;

        internal Line(byte* start, long length)
        {
            Start = start;
            this.length = length;
        }

        public int Length => (int)length;

        public byte this[int index] => (uint)index < length ? Start[index] : throw new IndexOutOfRangeException();

        public override string ToString() => new string((sbyte*)Start, 0, Length, Encoding.ASCII);
    }

    static unsafe class Driver
    {
        const int Batch = 50000, Padding = 64, Row = 50, Table = 64, ReadWrite = 3, Shared = 1;

        [DllImport("libc")] static extern byte* mmap(void* address, long size, int access, int flags, int fd, long offset);
        [DllImport("libc")] static extern long read(int fd, byte* bytes, long count);
        [DllImport("libc")] static extern long write(int fd, byte* bytes, long count);

        static void Main(string[] words)
        {
            const BindingFlags anyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
            var method = Assembly.GetExecutingAssembly().GetTypes()
                .Select(type => type.GetMethod("ValidateBoards", anyStatic, null, new[] { typeof(Line[]), typeof(byte[]) }, null))
                .First(found => found != null);
            var function = (Action<Line[], byte[]>)Delegate.CreateDelegate(typeof(Action<Line[], byte[]>), method);
            string calls = Environment.GetEnvironmentVariable("BOARDJUDGE_CALLS");
            if (calls != null) AnswerCalls(Array.ConvertAll(calls.Split(' '), int.Parse), function);
            else AnswerFile(File.ReadAllBytes(words[0]), function);
            Environment.Exit(0);
        }

        static void AnswerCalls(int[] setting, Action<Line[], byte[]> function)
        {
            byte* memory = mmap(null, setting[3], ReadWrite, Shared, setting[0], 0);
            // No page is first touched on the clock.
            for (int at = 0; at < setting[3]; at += 4096) memory[at] = 0;
            long* header = (long*)memory;
            header[0] = (long)memory;
            byte signal = 0;
            while (write(setting[2], &signal, 1) == 1 && read(setting[1], &signal, 1) == 1)
            {
                var boards = new Line[header[1]];
                for (int at = 0; at < boards.Length; at++) boards[at] = ((Line*)(memory + Table))[at];
                var answers = new byte[boards.Length];
                function(boards, answers);
                Marshal.Copy(answers, 0, (IntPtr)(memory + header[2]), answers.Length);
            }
        }

        static void AnswerFile(byte[] file, Action<Line[], byte[]> function)
        {
            // What the function prints goes to stderr, so that it is not taken for answers.
            TextWriter output = Console.Out;
            Console.SetOut(Console.Error);
            int size = file.Length;
            Array.Resize(ref file, size + Padding);
            byte* text = (byte*)GCHandle.Alloc(file, GCHandleType.Pinned).AddrOfPinnedObject();
            var lines = new List<Line>();
            for (int start = 0, end; start < size; start = end + 1)
            {
                end = start;
                while (end < size && text[end] != '\n') end++;
                int length = end - start - (end > start && text[end - 1] == '\r' ? 1 : 0);
                text[start + length] = 0;
                lines.Add(new Line(text + start, length));
            }
            string[] sizes = (Environment.GetEnvironmentVariable("BOARDJUDGE_BATCH") ?? Batch.ToString()).Split(' ');
            var watch = new Stopwatch();
            for (int first = 0, call = 0, batch; first < lines.Count; first += batch)
            {
                batch = Math.Max(1, int.Parse(sizes[call++ % sizes.Length]));
                Line[] boards = lines.GetRange(first, Math.Min(batch, lines.Count - first)).ToArray();
                var answers = new byte[boards.Length];
                watch.Start();
                function(boards, answers);
                watch.Stop();
                var letters = new StringBuilder();
                for (int at = 0; at < answers.Length; at++)
                {
                    letters.Append("IVC".IndexOf((char)answers[at]) >= 0 ? (char)answers[at] : '?');
                    if ((first + at + 1) % Row == 0 || first + at + 1 == lines.Count) letters.Append('\n');
                }
                output.Write(letters);
            }
            output.WriteLine(string.Format(CultureInfo.InvariantCulture, "Time To Validate = {0:F6} seconds", watch.Elapsed.TotalSeconds));
        }
    }
}
