#!/bin/bash
# Counts what stands on each square of some boards, as the table that the `tuned` firmware orders its guesses by:
#
#   scripts/tuned-odds.sh BOARDS > avr-bench/src/tuned/odds.tsv
#
# BOARDS has one board a line. docs/tuned.md says which games the committed table comes from.
set -euo pipefail

if [ $# -ne 1 ]; then
  echo "usage: $0 BOARDS > avr-bench/src/tuned/odds.tsv" >&2
  exit 2
fi

# The order of the scan. Each square says much about the next: a rook still on h8 suggests a king still on e8.
order="
  a3 a2 a7 b7 b6 b5 c4 c2 c5 d3 d4 d5 d6 e4 e3 e2 g3 g2 g4 f5 f7 e6 e5 e7 g6 g7 d2 b1 c1 c8 d1 d8
  a1 a8 b2 b3 b4 c3 f6 g5 f4 f2 f3 h3 h2 h4 h5 h6 h7 d7 b8 f1 h1 e1 h8 e8 f8 g8 g1 c7 c6 a6 a5 a4"

# A letter gets a row, and so code of its own for the next square, when it is on this share of the boards.
common=0.08

tr -d '\r' < "$1" | awk -v order="${order//$'\n'/ }" -v common="$common" '
  function is_common(visit, letter) { return seen[visit, letter] >= common * boards }

  function print_row(visit, after,    row, i, j, count) {
    row = squares[visit] "\t" after
    for (i = 1; i <= 13; i++) {
      count = visit == 1 ? seen[1, letters[i]] : 0
      for (j = 1; j <= 13; j++)
        if (after == "*" ? !is_common(visit - 1, letters[j]) : after == letters[j])
          count += pairs[visit, letters[j], letters[i]]
      row = row "\t" int(count * 100000 / boards + 0.5)
    }
    print row
  }

  BEGIN {
    split(order, squares, " ")
    split(". P N B R Q K p n b r q k", letters, " ")
    for (visit = 1; visit <= 64; visit++)
      place[visit] = (8 - substr(squares[visit], 2)) * 8 + index("abcdefgh", substr(squares[visit], 1, 1))
  }

  length($0) == 64 && !/[^.PNBRQKpnbrqk]/ {
    boards++
    before = ""
    for (visit = 1; visit <= 64; visit++) {
      letter = substr($0, place[visit], 1)
      seen[visit, letter]++
      pairs[visit, before, letter]++
      before = letter
    }
  }

  END {
    if (!boards) {
      print "no line of the file is a board" > "/dev/stderr"
      exit 2
    }
    print "# Boards per 100,000, counted on " boards " boards by scripts/tuned-odds.sh."
    print "#\tafter\t.\tP\tN\tB\tR\tQ\tK\tp\tn\tb\tr\tq\tk"
    for (visit = 1; visit <= 64; visit++) {
      for (k = 1; k <= 13; k++)
        if (is_common(visit - 1, letters[k])) print_row(visit, letters[k])
      print_row(visit, "*")
    }
  }'
