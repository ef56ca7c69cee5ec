"""Makes a program of validate_boards: python3 driver.py mine.py boards.txt

When the judge sets BOARDJUDGE_CALLS, it answers the judge's timed calls instead.
"""

from __future__ import annotations

import mmap
import os
import sys
import time
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from itertools import cycle
from types import ModuleType

BATCH = 50_000
ROW = 50
TABLE = 8  # in words
LETTERS = bytes(byte if byte in b"IVC" else ord("?") for byte in range(256))


def load(path: str) -> Callable[[list[memoryview], bytearray], None]:
    sys.path[0] = os.path.dirname(os.path.abspath(path))
    module = sys.modules["__entry__"] = ModuleType("__entry__")
    module.__file__ = path
    SourceFileLoader(module.__name__, path).exec_module(module)
    function: Callable[[list[memoryview], bytearray], None] = module.validate_boards
    return function


def answer_calls(setting: str, path: str) -> None:
    function = load(path)
    descriptor, go, done, size = map(int, setting.split())
    memory = memoryview(mmap.mmap(descriptor, size))
    memory[::4096] = bytes(len(memory[::4096]))  # No page is first touched on the clock.
    words = memory.cast("Q")
    while os.write(done, b".") and os.read(go, 1):
        count, place = words[1], words[2]
        table = words[TABLE : TABLE + 2 * count]
        answers = bytearray(count)
        function([memory[start : start + length] for start, length in zip(table[::2], table[1::2])], answers)
        memory[place : place + count] = answers[:count].ljust(count)


def answer_file(boards_path: str, path: str) -> None:
    # What the function prints goes to stderr, so that it is not taken for answers.
    out, sys.stdout = sys.stdout, sys.stderr
    function = load(path)
    with open(boards_path, "rb") as file:
        lines = [memoryview(line.removesuffix(b"\n").removesuffix(b"\r")) for line in file]
    sizes = cycle(max(1, int(size)) for size in os.environ.get("BOARDJUDGE_BATCH", str(BATCH)).split())
    spent = 0.0
    first = 0
    while boards := lines[first : first + next(sizes)]:
        count = len(boards)
        answers = bytearray(count)
        start = time.perf_counter()
        function(boards, answers)
        spent += time.perf_counter() - start
        for number, letter in enumerate(answers[:count].ljust(count).translate(LETTERS).decode(), first + 1):
            out.write(letter + "\n" if number % ROW == 0 or number == len(lines) else letter)
        out.flush()
        first += count
    out.write(f"Time To Validate = {spent:.6f} seconds\n")


if __name__ == "__main__":
    if calls := os.environ.get("BOARDJUDGE_CALLS"):
        answer_calls(calls, sys.argv[1])
    else:
        answer_file(sys.argv[2], sys.argv[1])
