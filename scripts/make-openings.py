"""Adds balanced openings to the built-in list, until it has so many.

Usage: make-openings.py STOCKFISH avr-bench/src/game/openings.txt COUNT. It needs python-chess.
Each move is drawn from those that Stockfish finds nearly best. A line is kept if it ends in a new, quiet position that a
deeper search finds level. The same Stockfish gives the same list; the present one is from 15.1.
"""

import random
import sys
from functools import cache
from pathlib import Path

import chess
import chess.engine

PLIES = 8
CANDIDATES = 7
# In hundredths of a pawn: how much worse than the best a move may be, and how far from level the last position.
LARGEST_LOSS = 45
LARGEST_EDGE = 50
CHOOSING = chess.engine.Limit(depth=6)
CHECKING = chess.engine.Limit(depth=12)


def centipawns(found: chess.engine.InfoDict) -> int:
    return int(found["score"].relative.score(mate_score=10_000))


def end_of(line: str) -> str:
    board = chess.Board()
    for san in line.split():
        board.push_san(san)
    return str(board.epd())


def extend(engine: chess.engine.SimpleEngine, lines: list[str], count: int) -> None:
    @cache
    def good_moves(epd: str) -> list[chess.Move]:
        found = engine.analyse(chess.Board(epd), CHOOSING, multipv=CANDIDATES)
        return [one["pv"][0] for one in found if centipawns(one) >= centipawns(found[0]) - LARGEST_LOSS]

    def is_balanced(board: chess.Board) -> bool:
        if board.is_check() or board.occupied_co[chess.WHITE].bit_count() != board.occupied_co[chess.BLACK].bit_count():
            return False
        return abs(centipawns(engine.analyse(board, CHECKING))) <= LARGEST_EDGE

    choices = random.Random(1)
    ends = {end_of(line) for line in lines}
    # Two lines that differ only in their last move would give games that are much alike.
    parents: set[str] = set()
    while len(lines) < count:
        board = chess.Board()
        sans = []
        for _ in range(PLIES):
            parent = board.epd()
            sans.append(board.san_and_push(choices.choice(good_moves(parent))))
        if parent not in parents and board.epd() not in ends and is_balanced(board):
            parents.add(parent)
            ends.add(board.epd())
            lines.append(" ".join(sans))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    path = Path(sys.argv[2])
    openings = path.read_text().splitlines()
    with chess.engine.SimpleEngine.popen_uci(sys.argv[1]) as stockfish:
        extend(stockfish, openings, int(sys.argv[3]))
    path.write_text("".join(f"{line}\n" for line in openings))
