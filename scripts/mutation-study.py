#!/usr/bin/env python3
"""Tests a contest's boards by mutating the C starter: a mutant that `check` fails should lose points on them.

Each mutant has one changed token. It is run on the default boards of several seeds, and `check` is asked only about
those that keep full points on some seed. The exit code is 1 if `check` finds a wrong answer that a seed's boards miss.
Mutants that do not compile, or compile to the same code as an earlier one, are not counted.

Some mutants fail `check` and yet cannot lose points. Four read or write just outside an array, and give right answers:
a diagonal test with `<=`, `bishops[1]`, a count from square -1, and one board too many. One never answers `V`.
"""

import argparse
import hashlib
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TOKEN = re.compile(r"""/\*.*?\*/|#include.*|"[^"]*"|'.'|\w+|&&|\|\||[<>=!+]=|\+\+|\S""")
REPLACEMENTS = {
    "==": ["!=", "<=", ">="],
    "!=": ["==", "<", ">", "== 1 +"],
    "<": ["<=", ">", "< -1 +"],
    "<=": ["<", "=="],
    ">": [">=", "<", "== 1 +", "> 1 +"],
    ">=": [">", "=="],
    "&&": ["||", "&& 1 ||"],
    "||": ["&&", "|| 0 &&"],
    "+": ["-", "+ 0 *"],
    "-": ["+", "- 0 *"],
    "*": ["+"],
    "/": ["%"],
    "%": ["/"],
    "!": [""],
    "++": ["--"],
    "true": ["false"],
    "false": ["true"],
    "white": ["!white", "true", "false"],
    "from": ["to"],
    "to": ["from"],
    "down": ["right"],
    "right": ["down"],
    "abs": [""],
    "if": ["if (0) if"],
}
LOSES = "loses points"
FALSE_CHECKS = "keeps its points, but gives false checks"
PASSES = "is right on the boards, and passes check"
UNSEEN = "fails check, though with no wrong answer"
MISSED = "is right on the boards, but check finds a wrong answer"


@dataclass
class Mutant:
    description: str
    source: str


@dataclass
class Dataset:
    path: Path
    key: str


def replacements(token: str) -> list[str]:
    if token.isdigit():
        return [str(int(token) + 1), f"({int(token) - 1})"]
    if token.startswith("'"):
        return ["'?'"] + ([token.swapcase()] if token[1].isalpha() else [])
    if token.startswith('"'):
        return [token[:at] + token[at + 1 :] for at in range(1, len(token) - 1)] + [token[:-1] + ' "']
    return REPLACEMENTS.get(token, [])


def mutants(source: str) -> Iterator[Mutant]:
    for match in TOKEN.finditer(source):
        before = source[: match.start()]
        line = before.count("\n") + 1
        column = match.start() - before.rfind("\n")
        for new in replacements(match[0]):
            description = f"{line}:{column} `{match[0]}` to `{new}`"
            yield Mutant(description, before + new + source[match.end() :])


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def letters(answers: str) -> str:
    return "".join(line for line in answers.splitlines() if not line.startswith("Time"))


class Study:
    def __init__(self, boardjudge: Path, rules: str, folder: Path) -> None:
        self.boardjudge = boardjudge
        self.rules = rules
        self.folder = folder
        self.datasets: list[Dataset] = []
        self.compiled: set[bytes] = set()
        output_of(boardjudge, "init", folder / "cup", "--solutions", "--rules", rules)
        self.starter = next(folder.glob("cup/kit/**/starter-c.c")).read_text()
        self.headers = next(folder.glob("cup/kit/**/boardjudge.h")).parent
        driver = next(folder.glob("cup/kit/**/driver.c"))
        output_of("cc", "-O1", "-I", self.headers, "-c", driver, "-o", folder / "driver.o")

    def add_dataset(self, generator: int, seed: int) -> None:
        path = self.folder / f"boards-{seed}.txt"
        flags = [f"--generator={generator}", f"--seed={seed}", f"--rules={self.rules}"]
        output_of(self.boardjudge, "generate", *flags, "--out", path)
        self.datasets.append(self.with_key(path))

    def with_key(self, path: Path) -> Dataset:
        flags = ["--from=boards", "--solver=reference", f"--rules={self.rules}"]
        return Dataset(path, letters(output_of(self.boardjudge, "validate", path, *flags)))

    def build(self, source: str) -> bool:
        """Builds a program, unless it does not compile, or gives the same machine code as an earlier one."""
        (self.folder / "mutant.c").write_text(source)
        command = ["cc", "-Og", "-w", "-I", str(self.headers), "-c", "mutant.c"]
        if subprocess.run(command, cwd=self.folder, capture_output=True, check=False).returncode != 0:
            return False
        digest = hashlib.sha256((self.folder / "mutant.o").read_bytes()).digest()
        if digest in self.compiled:
            return False
        self.compiled.add(digest)
        output_of("cc", self.folder / "mutant.o", self.folder / "driver.o", "-o", self.folder / "mutant")
        return True

    def wrong_answers(self, dataset: Dataset) -> set[tuple[str, str]]:
        """Each pair of a verdict and another answer. A program that crashes or hangs gives no answers."""
        try:
            ran = subprocess.run([self.folder / "mutant", dataset.path], capture_output=True, timeout=10, check=False)
            answers = letters(ran.stdout.decode())
        except subprocess.TimeoutExpired:
            answers = ""
        return {pair for pair in zip(dataset.key, answers.ljust(len(dataset.key))) if pair[0] != pair[1]}

    def outcome(self) -> str:
        """How the program that was built last does on the seed that is kindest to it."""
        outcome = LOSES
        for dataset in self.datasets:
            wrong = self.wrong_answers(dataset)
            if not wrong:
                return self.outcome_of_check()
            if wrong == {("V", "C")}:
                outcome = FALSE_CHECKS
        return outcome

    def outcome_of_check(self) -> str:
        """`check` also fails a program for a read outside its memory, which need not change any answer."""
        flags = [f"--rules={self.rules}", "--seconds=0", "--save=failing.txt", "--force"]
        command = [str(self.boardjudge), "check", "mutant.c", *flags]
        ran = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if ran.returncode == 0:
            return PASSES
        if ran.returncode != 1:
            sys.exit(ran.stderr)
        failing = self.folder / "failing.txt"
        return MISSED if failing.stat().st_size and self.wrong_answers(self.with_key(failing)) else UNSEEN


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boardjudge", type=Path)
    parser.add_argument("--rules", default="challenge")
    parser.add_argument("--generator", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3, help="how many datasets to try")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only every Nth mutant")
    options = parser.parse_args()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        study = Study(options.boardjudge.resolve(), options.rules, Path(folder))
        for seed in range(1, options.seeds + 1):
            study.add_dataset(options.generator, seed)
        if not study.build(study.starter) or study.outcome() != PASSES:
            sys.exit("the starter itself is not right")
        for mutant in list(mutants(study.starter))[:: options.every]:
            if study.build(mutant.source):
                outcome = study.outcome()
                outcomes[outcome] += 1
                if outcome != LOSES:
                    print(f"{mutant.description}: {outcome}", flush=True)
    for outcome in (LOSES, FALSE_CHECKS, PASSES, UNSEEN, MISSED):
        print(f"{outcomes[outcome]:5} {outcome}")
    return 1 if outcomes[MISSED] else 0


if __name__ == "__main__":
    sys.exit(main())
