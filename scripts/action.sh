#!/usr/bin/env bash
# The steps of action.yml: action.sh prepare | unpack | install | gate
# It reads GitHub's RUNNER_TEMP, GITHUB_OUTPUT and GITHUB_STEP_SUMMARY.
# `unpack` also reads ARCHIVE and SHA256, and `gate` reads ENTRY, BASE and ARGUMENTS.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
root=$RUNNER_TEMP/boardjudge

output() {
    echo "$1=$2" >>"$GITHUB_OUTPUT"
}

summary() {
    printf '%s\n\n' "$@" | tee -a "$GITHUB_STEP_SUMMARY"
}

stop() {
    summary "## boardjudge could not compare" "$@" >&2
    exit 2
}

# Names the cache after the sources and the C library, and installs valgrind and bubblewrap if they are missing.
prepare() {
    local sources
    sources=$(cd "$project" && find Cargo.* .cargo avr-bench datasets harness reports solvers -type f -print0 |
        LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
    output root "$root"
    output key "boardjudge-$(uname -m)-$(getconf GNU_LIBC_VERSION | tr ' ' -)-${sources:0:20}"
    "$project/scripts/setup.sh" gate
}

unpack() {
    local file=$ARCHIVE
    if [[ $ARCHIVE == *://* ]]; then
        [[ -n ${SHA256:-} ]] || stop "An \`archive\` from a URL needs the input \`sha256\`. Copy it from the release's SHA256SUMS."
        file=$RUNNER_TEMP/boardjudge.tar.gz
        curl --fail --silent --show-error --location --output "$file" --url "$ARCHIVE" || stop "The \`archive\` cannot be fetched."
    fi
    [[ -f $file ]] || stop "The input \`archive\` names no file."
    [[ -z ${SHA256:-} || $(sha256sum <"$file") == "${SHA256,,}  -" ]] || stop "The \`archive\` does not have the checksum in \`sha256\`."
    mkdir -p "$root"
    if ! { tar -xz --strip-components=1 -C "$root" <"$file" && "$root/bin/boardjudge" --version; }; then
        stop "The \`archive\` has no boardjudge that runs here. Take the .tar.gz for $(uname -m)."
    fi
}

install() {
    cd "$project"
    scripts/setup.sh rust
    PATH=$PATH:$HOME/.cargo/bin cargo install --locked --path harness --root "$root" --target-dir "$RUNNER_TEMP/boardjudge-build"
}

# A checkout usually has only its own commit. Prints the hash of the base.
fetch_base() {
    git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" && return
    local depth=()
    [[ $(git rev-parse --is-shallow-repository) == false ]] || depth=(--depth=1)
    git fetch --quiet --no-tags "${depth[@]}" --end-of-options origin "$BASE" && git rev-parse FETCH_HEAD
}

gate() {
    local base flags report status=0
    [[ -e ${ENTRY:-} ]] || stop "The input \`entry\` names no file or folder. Run actions/checkout first, and give a path from its top."
    [[ -n ${BASE:-} && $BASE == *[!0]* ]] || stop "This event has no base commit. Run on \`pull_request\`, or give the input \`base\`."
    base=$(fetch_base) || stop "The base commit cannot be fetched. Check the input \`base\`, or check out with \`fetch-depth: 0\`."
    if [[ -z $(git --literal-pathspecs ls-tree -r "$base" -- "$ENTRY") ]]; then
        summary "## Comparison" "The base commit does not have this entry, so there is nothing to compare it with."
        return
    fi

    report=$(mktemp -d "$RUNNER_TEMP/comparison.XXXXXX")
    # xargs splits at spaces and honours quotes, but runs nothing that the text holds.
    xargs -r printf '%s\0' <<<"${ARGUMENTS:-}" >"$report.flags" || stop "The input \`arguments\` has a quote that is not closed."
    mapfile -d '' flags <"$report.flags"
    local is_confined=true
    if [[ " ${flags[*]} " != *" --no-sandbox "* ]] && ! bwrap --unshare-all --ro-bind / / --proc /proc true 2>/dev/null; then
        is_confined=false
        flags+=(--no-sandbox)
    fi

    "$root/bin/boardjudge" compare "${flags[@]}" --out "$report" -- "${base:0:12}:$ENTRY" "$ENTRY" 2>"$report.log" || status=$?
    # A compiler's message may quote the entry, and a line that starts with `::` would be a command to the runner.
    sed 's/^/| /' "$report.log" >&2
    [[ -f $report/compare.md ]] || stop "$(sed 's/^/    /' "$report.log")"
    cat "$report/compare.md" >>"$GITHUB_STEP_SUMMARY"
    $is_confined || summary "" "This runner allows no user namespaces, so both versions ran without the sandbox."
    output report "$report"
    return "$status"
}

case ${1:-} in
prepare | unpack | install | gate) "$1" ;;
*)
    echo "usage: action.sh prepare | unpack | install | gate" >&2
    exit 2
    ;;
esac
