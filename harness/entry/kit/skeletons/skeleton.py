"""Answers I, V or C for each board. Square 0 is a8 and square 63 is h1."""


def verdict(line: str) -> str:
    if len(line) != 64:
        return "I"
    # TODO: answer I for the other faults in STATEMENT.md, and C if a king is attacked.
    return "V"


def validate_boards(boards: list[memoryview], answers: bytearray) -> None:
    for index, board in enumerate(boards):
        # Latin-1 gives one character for each byte.
        answers[index] = ord(verdict(str(board, "latin-1")))
