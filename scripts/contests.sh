# shellcheck shell=bash
# Sourced by the scripts that judge made-up contests. Their first argument is the boardjudge binary.

boardjudge=$(realpath "${1:?give the boardjudge binary, such as target/release/boardjudge}")
# shellcheck disable=SC2034
project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# class DIR N: a contest of N different C entries. Of every ten, one does not compile, one crashes, one has a bug
# and seven are right, so most of the class ties.
class() {
    local number edit
    "$boardjudge" init "$1" --solutions --seed 314159265358979323 >/dev/null
    for number in $(seq -w "$2"); do
        case $number in
        *3) edit='s/^void validate_boards/broken &/' ;;
        *6) edit='s/^void validate_boards.*/& abort();/' ;;
        *9) edit='s/BACK_RANK_PAWN = true/BACK_RANK_PAWN = false/' ;;
        *) edit='' ;;
        esac
        sed "$edit; \$a /* $number */" "$1/kit/starters/starter-c.c" >"$1/entries/entry-$number.c"
    done
}

# column RUN ENTRY N: a column of an entry's row in the leaderboard.
column() {
    awk -F, -v entry="$2" -v column="$3" '$2 == entry { print $column }' "$1/leaderboard.csv"
}
