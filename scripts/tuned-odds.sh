#!/bin/bash
# Counts what stands on each square of some boards, as the table that the `tuned` firmware orders its guesses by:
#
#   scripts/tuned-odds.sh BOARDS > avr-bench/src/tuned/odds.tsv
#
# BOARDS has one board a line. Rebuild boardjudge afterwards. If the firmware no longer fits, raise WORD_PRICE in
# copies.rs, or WORTH_A_ROUTINE or WORTH_A_REQUEST in checks.rs.
#
# The committed table comes from the tournament games of GNU Chess's opening book. Such games end early, so it takes all
# positions with at most 12 pieces, half of those with up to 19, and a quarter of the rest:
#
#   awk '/^\[Event /{n++} n%40==0' book_1.02.pgn > sample.pgn
#   boardjudge convert sample.pgn sample.txt
#   awk '{ s = $0; n = gsub(/[^.]/, "", s) } n <= 12 || NR % (n < 20 ? 2 : 4) == 0' sample.txt > BOARDS
#
# The order of the scan and the grouping of the alarms were found by simulated annealing on the same games.
set -euo pipefail

if [ $# -ne 1 ]; then
  echo "usage: $0 BOARDS > avr-bench/src/tuned/odds.tsv" >&2
  exit 2
fi

# The order of the scan, in which each square says much about the next: a rook still on h8 suggests a king still on
# e8. A square marked + passes on what came before it when it is empty. Any order gives the right verdicts.
order="
  h3 h4+ h2+ h5+ h6+ h7 b8+ h1 e1 f1+ g1+ h8 e8 f8+ g8+ f6+ f5+ f7+ f4+ f2+ f3 g4 g3+ g2 d3+ c5 d6 d5+ d7 c7+ d8
  d1+ c1+ a1 c8+ a8 b6+ b5+ b7+ b4+ b3+ b2 g5+ g6+ g7 b1+ c3+ c4+ c2+ d4+ e4 e3+ e2+ d2+ e5+ e6+ e7+ c6 a3 a4+
  a2+ a5+ a6+ a7"

# A context gets a row, and so code of its own, when this share of the boards are in it.
common=0.05

tr -d '\r' < "$1" | awk -v order="${order//$'\n'/ }" -v common="$common" '
  function print_row(square, after,    row, i) {
    row = square "\t" after
    for (i = 1; i <= 13; i++) row = row "\t" int(count[after, letters[i]] * 100000 / total + 0.5)
    print row
  }

  # Prints the rows of one square, and leaves each board in its context for the next.
  function visit(square,    place, n, i, after, letter) {
    place = (8 - substr(square, 2, 1)) * 8 + index("abcdefgh", substr(square, 1, 1))
    split("", size)
    split("", count)
    for (n = 1; n <= total; n++) size[context[n]]++
    for (n = 1; n <= total; n++) {
      after = size[context[n]] >= common * total ? context[n] : "*"
      letter = substr(boards[n], place, 1)
      count[after, letter]++
      context[n] = letter == "." && square ~ /\+$/ ? after : letter
    }
    for (i = 1; i <= 13; i++) if (size[letters[i]] >= common * total) print_row(square, letters[i])
    print_row(square, "*")
  }

  length($0) == 64 && !/[^.PNBRQKpnbrqk]/ {
    boards[++total] = $0
    context[total] = "*"
  }

  END {
    if (!total) {
      print "no line of the file is a board" > "/dev/stderr"
      exit 2
    }
    print "# Boards per 100,000, counted on " total " boards by scripts/tuned-odds.sh."
    print "#\tafter\t.\tP\tN\tB\tR\tQ\tK\tp\tn\tb\tr\tq\tk"
    split(". P N B R Q K p n b r q k", letters, " ")
    split(order, squares, " ")
    for (nth = 1; nth <= 64; nth++) visit(squares[nth])
  }'
