"""Answers I, V or C for each board. Square 0 is a8 and square 63 is h1."""

# The rules of this contest.
BACK_RANK_PAWN = True
BOTH_IN_CHECK = True
IMPOSSIBLE_CHECK = False
PROMOTION = False

LIGHT = [(square // 8 + square % 8) % 2 == 0 for square in range(64)]


def of_side(men: str, white: bool) -> str:
    return men.upper() if white else men.lower()


def attacks(board: str, source: int, target: int) -> bool:
    down, right = target // 8 - source // 8, target % 8 - source % 8
    kind = board[source].lower()
    if kind == "p":
        return abs(right) == 1 and down == (-1 if board[source] == "P" else 1)
    if kind == "n":
        return abs(down * right) == 2
    distance = max(abs(down), abs(right))
    if kind == "k":
        return distance == 1
    straight, diagonal = (down == 0) != (right == 0), abs(down) == abs(right) != 0
    if not (straight and kind != "b") and not (diagonal and kind != "r"):
        return False
    step = (target - source) // distance
    return all(board[square] == "." for square in range(source + step, target, step))


def attacked(board: str, square: int, by_white: bool) -> bool:
    army = of_side("kqrbnp", by_white)
    return any(attacks(board, source, square) for source, man in enumerate(board) if man in army)


def in_check(board: str, white: bool) -> bool:
    return attacked(board, board.index(of_side("k", white)), not white)


def army_is_wrong(board: str, white: bool) -> bool:
    army = of_side("kqrbnp", white)
    kings, queens, rooks, bishops, knights, pawns = map(board.count, army)
    light = sum(LIGHT[square] for square, man in enumerate(board) if man == army[3]) if bishops > 1 else 0
    promoted = sum(max(extra, 0) for extra in (queens - 1, rooks - 2, knights - 2, light - 1, bishops - light - 1))
    return kings != 1 or pawns + promoted > 8 or (promoted > 0 and not PROMOTION)


def has_fault(board: str) -> bool:
    return (
        army_is_wrong(board, True)
        or army_is_wrong(board, False)
        or (BACK_RANK_PAWN and "p" in (board[:8] + board[56:]).lower())
        or attacks(board, board.index("K"), board.index("k"))
        or (BOTH_IN_CHECK and in_check(board, True) and in_check(board, False))
    )


# From here to `verdict`, the code serves IMPOSSIBLE_CHECK alone. `white` is the side that gave the check.
def explains(earlier: str, white: bool) -> bool:
    return not in_check(earlier, not white) and not has_fault(earlier)


def put(board: str, square: int, men: str) -> str:
    return board[:square] + men + board[square + len(men) :]


def takes_back(board: str, white: bool, man: str, source: int, target: int, taken: int, prey: str) -> bool:
    """Puts `man` back on `source`, and tries each of `prey` on the square `taken`."""
    earlier = put(put(board, source, man), target, ".")
    return any(explains(put(earlier, taken, victim), white) for victim in of_side(prey, not white))


def pawn_came_from(board: str, white: bool, source: int, target: int) -> bool:
    ahead, rank = (-8, 8 - target // 8) if white else (8, target // 8 + 1)
    pawn = of_side("p", white)
    if target == source + ahead or (target == source + 2 * ahead and rank == 4 and board[target - ahead] == "."):
        return takes_back(board, white, pawn, source, target, target, ".")
    if target // 8 != (source + ahead) // 8 or abs(target % 8 - source % 8) != 1:
        return False
    en_passant = rank == 6 and board[target - ahead] == board[target + ahead] == "."
    return takes_back(board, white, pawn, source, target, target, "qrbnp") or (
        en_passant and takes_back(board, white, pawn, source, target, target - ahead, "p")
    )


def castled(board: str, white: bool, file: int, after: str, before: str, passed: int) -> bool:
    home = 56 if white else 0
    if not board.startswith(of_side(after, white), home + file):
        return False
    earlier = put(board, home + file, of_side(before, white))
    return not in_check(earlier, white) and not attacked(earlier, home + passed, not white) and explains(earlier, white)


def check_is_possible(board: str, white: bool) -> bool:
    king = board.index(of_side("k", not white))
    army = [square for square, man in enumerate(board) if man in of_side("kqrbnp", white)]
    empty = [square for square, man in enumerate(board) if man == "."]
    # The man that gives the check is the likeliest to have moved.
    for target in sorted(army, key=lambda square: not attacks(board, square, king)):
        man, last_rank = board[target], target // 8 == (0 if white else 7)
        was_pawn = not last_rank if man in "Pp" else PROMOTION and last_rank and man not in "Kk"
        for source in empty:
            reaches = man not in "Pp" and attacks(board, target, source)
            if reaches and takes_back(board, white, man, source, target, target, ".qrbnp"):
                return True
            if was_pawn and pawn_came_from(board, white, source, target):
                return True
    return castled(board, white, 4, ".rk.", "k..r", 5) or castled(board, white, 0, "..kr.", "r...k", 3)


def verdict(line: str) -> str:
    if len(line) != 64 or line.strip("KQRBNPkqrbnp.") or has_fault(line):
        return "I"
    white, black = in_check(line, True), in_check(line, False)
    if not white and not black:
        return "V"
    return "I" if IMPOSSIBLE_CHECK and ((white and black) or not check_is_possible(line, black)) else "C"


def validate_boards(boards: list[memoryview], answers: bytearray) -> None:
    for index, board in enumerate(boards):
        # Latin-1 gives one character for each byte.
        answers[index] = ord(verdict(str(board, "latin-1")))
