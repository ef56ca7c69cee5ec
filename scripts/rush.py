#!/usr/bin/env python3
"""Plays a deadline rush against `boardjudge serve` on loopback, and checks that no upload is lost or doubled.

    scripts/rush.py target/release/boardjudge
    scripts/rush.py target/release/boardjudge --entrants 3000 --stored 10000
    scripts/rush.py target/release/boardjudge --kills 20

The exit code is 1 if an upload is lost or doubled, or if a run without kills misses a target.
"""

import argparse
import csv
import fcntl
import http.client
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HALFWAY = Path(__file__).parent.parent / "harness/tests/fixtures/halfway.c"
MOST_PAGE_MS = 200
MOST_MEGABYTES = 200
MOST_MARKS_OFF = 2
# A reader waits this long between two pages.
PAUSE_SECONDS = 0.5
# The first uploads are assessed while the rush lasts. So many of them are judged afterwards.
COMPARED = 6


class Contest:
    """A contest in a scratch folder, and its server."""

    def __init__(self, binary: Path, scratch: Path, entrants: int) -> None:
        self.binary = binary
        self.scratch = scratch
        self.folder = scratch / "cup"
        self.ids = [f"s{number:05}" for number in range(entrants)]
        self.run("init", "cup", "--course")
        (scratch / "roster.csv").write_text("id,name\n" + "".join(f"{id},Student {id}\n" for id in self.ids))
        self.run("import", "cup", "--roster", "roster.csv")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.start()
        with (self.folder / "links.csv").open(encoding="utf-8-sig") as links:
            self.tokens = {row["id"]: row["token"] for row in csv.DictReader(links)}

    def run(self, *arguments: str) -> None:
        done = subprocess.run([self.binary, *arguments], cwd=self.scratch, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)

    def start(self) -> None:
        command = [str(self.binary), "serve", "cup", "--listen", str(self.port)]
        with (self.scratch / "log").open("a") as log:
            self.server = subprocess.Popen(command, cwd=self.scratch, stdout=subprocess.PIPE, stderr=log)
        if not (self.server.stdout and self.server.stdout.readline()):
            sys.exit((self.scratch / "log").read_text())

    def kill(self) -> None:
        self.server.kill()
        self.server.wait()

    def request(self, id: str | None, path: str, form: bytes | None = None) -> tuple[int, bytes]:
        """The status is 0 if the server is away."""
        headers = {"Authorization": f"Bearer {self.tokens[id]}"} if id else {}
        if form:
            headers["Content-Type"] = "multipart/form-data; boundary=rush"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request("POST" if form else "GET", path, form, headers)
            response = connection.getresponse()
            return response.status, response.read()
        except (OSError, http.client.HTTPException):
            return 0, b""
        finally:
            connection.close()

    def upload(self, id: str, source: str) -> int:
        """Sends it again until it is acknowledged, as a person would, and gives the version's ID."""
        part = 'Content-Disposition: form-data; name="file"; filename="mine.c"'
        form = f"--rush\r\n{part}\r\n\r\n{source}\r\n--rush--\r\n".encode()
        for _ in range(600):
            status, body = self.request(id, "/api/submissions", form)
            if status == 202:
                return int(json.loads(body)["id"])
            if status != 0:
                raise RuntimeError(f"the upload of {id} got {status}: {body!r}")
            time.sleep(0.2)
        raise RuntimeError("the server stayed away")

    def state(self, version: int) -> Any:
        return json.loads(self.request("organiser", f"/api/submissions/{version}")[1])

    def await_result(self, version: int, deadline: float = float("inf")) -> Any:
        while (state := self.state(version))["state"] != "done" and time.monotonic() < deadline:
            time.sleep(0.2)
        return state

    def versions(self) -> Any:
        return json.loads((self.folder / "handins/index.json").read_text())["versions"]


class Memory(threading.Thread):
    """The peaks of the server, and of the server with its worker, in MB. Compilers and entries are not counted."""

    def __init__(self, contest: Contest) -> None:
        super().__init__(daemon=True)
        self.contest = contest
        self.server = self.together = 0.0

    def run(self) -> None:
        while True:
            server = Path(f"/proc/{self.contest.server.pid}")
            try:
                pids = [pid for task in server.glob("task/*/children") for pid in task.read_text().split()]
                workers = [
                    Path("/proc", pid) for pid in pids if b"__live" in Path("/proc", pid, "cmdline").read_bytes()
                ]
                own = megabytes(server, "VmRSS")
                self.server = max(self.server, megabytes(server, "VmHWM"))
                self.together = max(self.together, own + sum(megabytes(worker, "VmRSS") for worker in workers))
            except OSError:
                pass
            time.sleep(0.05)


def megabytes(process: Path, field: str) -> float:
    lines = (process / "status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))] if values else float("nan")


def fill(contest: Contest, count: int, source: str) -> None:
    """Uploads earlier versions. To assess them all would take a day, so each gets a varied copy of one real result."""
    results = contest.folder / "live/results"
    summary, details = next(results.glob("0-*")).read_text().splitlines()
    pause = os.open(contest.folder, os.O_RDONLY)
    fcntl.flock(pause, fcntl.LOCK_SH)
    with ThreadPoolExecutor(200) as pool:
        owners = [contest.ids[number % len(contest.ids)] for number in range(count)]
        list(pool.map(contest.upload, owners, [f"{source}/* earlier {number} */" for number in range(count)]))
    contest.kill()
    os.close(pause)
    for number, version in enumerate(contest.versions()):
        ns = random.uniform(100, 900)
        varied = {"ns_per_board": ns, "interval_ns": [0.98 * ns, 1.02 * ns], "marks": round(100 - ns / 25, 2)}
        text = f"{json.dumps(json.loads(summary) | varied)}\n{details}\n"
        (results / f"{number}-{version['sha256'][:32]}.result").write_text(text)
    start = time.monotonic()
    contest.start()
    print(f"With {len(contest.versions())} versions stored, the server starts in {time.monotonic() - start:.1f} s.")


def rush(contest: Contest, sources: dict[str, str], options: argparse.Namespace) -> tuple[dict[str, int], list[str]]:
    """Gives each entrant's version, and the targets that were missed."""
    start = time.monotonic()
    acknowledged: dict[str, int] = {}
    waits: list[float] = []
    pages: list[float] = []
    statuses: Counter[int] = Counter()
    is_over = threading.Event()

    def hand_in(id: str, moment: float) -> None:
        time.sleep(moment)
        sent = time.monotonic()
        acknowledged[id] = contest.upload(id, sources[id])
        waits.append(time.monotonic() - sent)

    def read(number: int) -> None:
        while not is_over.wait(random.uniform(0, 2 * PAUSE_SECONDS)):
            id = random.choice(list(sources))
            own = f"/submissions/{acknowledged[id]}" if id in acknowledged else "/statement"
            choices = [
                (None, "/"),
                (None, "/"),
                (None, "/leaderboard.csv"),
                (id, "/me"),
                (id, "/me"),
                (id, own),
                (id, own),
            ]
            sent = time.monotonic()
            status, _ = contest.request(*(random.choice(choices) if number else ("organiser", "/organiser")))
            pages.append(1000 * (time.monotonic() - sent))
            statuses[status] += 1

    with ThreadPoolExecutor(len(sources) + options.readers) as pool:
        readers = [pool.submit(read, number) for number in range(options.readers)]
        moments = sorted(random.uniform(0, options.seconds) for _ in sources)
        uploads = [pool.submit(hand_in, id, moment) for id, moment in zip(sources, moments)]
        try:
            for moment in sorted(random.uniform(0, options.seconds) for _ in range(options.kills)):
                time.sleep(max(0.1, start + moment - time.monotonic()))
                contest.kill()
                contest.start()
            for upload in uploads:
                upload.result()
        finally:
            is_over.set()
        for reader in readers:
            reader.result()

    load = " ".join(f"{load:.1f}" for load in os.getloadavg())
    print(f"{len(sources)} uploads and {options.kills} kills in {time.monotonic() - start:.0f} s, at a load of {load}.")
    print(f"Acknowledged in {percentile(waits, 0.5):.2f} s at the median, and {max(waits):.2f} s at most.")
    times = ", ".join(f"{share:.0%} in {percentile(pages, share):.0f} ms" for share in (0.5, 0.95, 0.99, 1))
    print(f"{len(pages)} pages for {options.readers} readers: {times}. Statuses: {dict(statuses)}.")
    missed = ["a page failed"] if set(statuses) - ({200, 0} if options.kills else {200}) else []
    if not options.kills and percentile(pages, 0.95) >= MOST_PAGE_MS:
        missed.append("pages were slow")
    return acknowledged, missed


def check_store(contest: Contest, sources: dict[str, str], acknowledged: dict[str, int], earlier: int) -> list[str]:
    versions = contest.versions()

    def is_kept(id: str, at: int) -> bool:
        if at >= len(versions) or versions[at]["senders"][0]["id"] != id:
            return False
        is_whole = (contest.folder / "handins" / versions[at]["path"]).read_text() == sources[id]
        return bool(is_whole and contest.state(at)["counts"] and contest.state(at)["state"] != "replaced")

    lost = sum(not is_kept(id, at) for id, at in acknowledged.items())
    doubled = len(versions) - earlier - len(set(acknowledged.values()) & set(range(len(versions))))
    print(f"{len(acknowledged)} acknowledged, {lost} lost, {doubled} doubled.")
    return ["uploads were lost or doubled"] if lost or doubled else []


def check_grades(contest: Contest, predicted: dict[str, tuple[str, float]]) -> list[str]:
    """Judges these sources on the contest's final boards, apart from the others."""
    final = contest.scratch / "final"
    (final / "entries").mkdir(parents=True)
    shutil.copy(contest.folder / "contest.toml", final)
    for id, (source, _) in predicted.items():
        (final / "entries" / f"{id}.c").write_text(source)
    contest.run("judge", "final")
    contest.run("grades", "final/run", "--out", "grades.csv")
    with (contest.scratch / "grades.csv").open() as grades:
        pairs = [(row["id"], predicted[row["id"]][1], float(row["grade"])) for row in csv.DictReader(grades)]
    print("Predicted and final grades: " + "; ".join(f"{id} {live} and {given}" for id, live, given in pairs) + ".")
    return ["a prediction was off"] if any(abs(live - given) > MOST_MARKS_OFF for _, live, given in pairs) else []


def play(contest: Contest, options: argparse.Namespace) -> list[str]:
    starter = (contest.folder / "solutions/starter-c.c").read_text()
    halfway = HALFWAY.read_text()
    kinds = [halfway, starter, halfway, starter.replace("BACK_RANK_PAWN = true", "BACK_RANK_PAWN = false")]
    predicted = {}
    if options.queue_minutes or options.stored:
        while contest.request(None, "/leaderboard.csv")[1].count(b"true") < 2:
            time.sleep(0.2)
        start = time.monotonic()
        predicted["idle"] = (halfway, contest.await_result(contest.upload(contest.ids[0], halfway))["grade"])
        seconds = time.monotonic() - start
        print(
            f"On the idle server, a C function has its result in {seconds:.1f} s, at a load of {os.getloadavg()[0]:.1f}."
        )
    if options.stored:
        fill(contest, options.stored - 1, halfway)
    earlier = len(contest.versions())
    entrants = random.sample(contest.ids, options.uploads)
    sources = {id: f"{kinds[number % len(kinds)]}/* {id} */" for number, id in enumerate(entrants)}

    memory = Memory(contest)
    memory.start()
    start = time.monotonic()
    acknowledged, missed = rush(contest, sources, options)
    missed += check_store(contest, sources, acknowledged, earlier)
    if not options.queue_minutes:
        return missed
    in_order = sorted(acknowledged, key=lambda id: acknowledged[id])
    states = [contest.await_result(acknowledged[id], start + 60 * options.queue_minutes) for id in in_order]
    done = sum(state["state"] == "done" for state in states)
    seconds = time.monotonic() - start
    load = " ".join(f"{load:.1f}" for load in os.getloadavg())
    print(
        f"The queue did {done} of {len(states)} in {seconds:.0f} s, or {seconds / max(done, 1):.1f} s each. Load: {load}."
    )
    print(f"Peak memory: {memory.server:.0f} MB for the server, and {memory.together:.0f} MB with its worker.")
    contest.kill()
    if memory.together >= MOST_MEGABYTES:
        missed.append("it used too much memory")
    first = zip(in_order[:COMPARED], states)
    predicted |= {id: (sources[id], state["grade"]) for id, state in first if state["state"] == "done"}
    return missed + check_grades(contest, predicted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--entrants", type=int, default=300)
    parser.add_argument("--stored", type=int, default=0, help="versions that are stored before the rush")
    parser.add_argument("--uploads", type=int, default=300, help="entrants who upload in the rush")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--readers", type=int, default=50)
    parser.add_argument("--kills", type=int, default=0)
    parser.add_argument("--queue-minutes", type=float, default=120, help="how long to wait for results; 0 for none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        contest = Contest(options.binary.resolve(), Path(scratch), options.entrants)
        try:
            missed = play(contest, options)
        finally:
            contest.kill()
    if missed:
        sys.exit("FAILED: " + "; ".join(missed))


if __name__ == "__main__":
    main()
