"""Replays the games of match folders with python-chess, which shares no code with the referee.

Usage: replay-games.py RUN... It exits 1 unless every game ends by the rules, at its last move, as games.csv says.
"""

import csv
import sys
from pathlib import Path

import chess
import chess.pgn


def ending(board: chess.Board) -> tuple[str, str] | None:
    """The result and the termination, if the game is over."""
    if board.is_checkmate():
        return ("0-1" if board.turn == chess.WHITE else "1-0", "checkmate")
    draws = {
        "stalemate": board.is_stalemate(),
        "insufficient-material": board.is_insufficient_material(),
        "fifty-moves": board.halfmove_clock >= 100,
        "repetition": board.is_repetition(3),
    }
    return next((("1/2-1/2", name) for name, holds in draws.items() if holds), None)


def fault(game: chess.pgn.Game | None, row: dict[str, str]) -> str | None:
    if game is None or game.errors:
        return "it cannot be read"
    board = game.board()
    for move in game.mainline_moves():
        if ending(board):
            return f"it goes on after {ending(board)}"
        board.push(move)
    if ending(board) != (row["result"], row["termination"]) or game.headers["Result"] != row["result"]:
        return f"it is listed as {row['result']} by {row['termination']}, and the rules give {ending(board)}"
    return None if len(board.move_stack) == int(row["plies"]) else "its length differs"


def replay(run: Path) -> bool:
    with (run / "games.csv").open(encoding="utf-8-sig") as table, (run / "games.pgn").open(encoding="utf-8") as pgn:
        faults = {row["game"]: fault(chess.pgn.read_game(pgn), row) for row in csv.DictReader(table)}
    for number, problem in faults.items():
        if problem:
            print(f"{run}: game {number}: {problem}")
    print(f"{run}: {list(faults.values()).count(None)} of {len(faults)} games replay to the same result")
    return bool(faults) and not any(faults.values())


if __name__ == "__main__":
    replayed = [replay(Path(run)) for run in sys.argv[1:]]
    sys.exit(0 if replayed and all(replayed) else 1)
