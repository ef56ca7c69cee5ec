#!/usr/bin/env bash
# Tries what `make dist` wrote: the checksums, each archive, and the .deb in fresh roots of Debian 12 and 13.
set -euo pipefail
cd "$(dirname "$0")/.."
((EUID == 0)) || exec sudo --preserve-env=MIRROR "$PWD/scripts/test-dist.sh"
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

check_links() {
    local page link
    for page in "$1"/*.md "$1"/docs/*.md; do
        while read -r link; do
            [[ -e $(dirname "$page")/$link ]] || fail "${page#"$1"/} links to $link, which is not in the package"
        done < <(grep -oP '\]\(\K[^)#:]+(?=[)#])' "$page")
    done
}

try_archive() {
    local folder runner=()
    folder=$scratch/$(basename "$1" .tar.gz)
    tar -xzf "$1" -C "$scratch"
    [[ $1 == *$(uname -m)* ]] || runner=(qemu-aarch64)
    ! readelf --program-headers "$folder/bin/boardjudge" | grep INTERP || fail "the binary in $1 is not static"
    scripts/check-alignment.sh "$folder/bin/boardjudge"
    zgrep -q 'Build, run, score and rank' "$folder/share/man/man1/boardjudge-judge.1.gz" || fail "$1 has no man page for judge"
    bash -n "$folder/share/bash-completion/completions/boardjudge"
    check_links "$folder/share/doc/boardjudge"
    "${runner[@]}" "$folder/bin/boardjudge" bench --quick --rounds 1 --no-save >/dev/null
    echo "$1 works."
}

# inside ROOT COMMAND: the sandbox cannot start in a chroot, so this makes ROOT the root of a new mount namespace.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork bash -ec '
        mount --bind "$1" "$1"; cd "$1"
        mount -t proc proc proc; mount --rbind /dev dev
        pivot_root . mnt; umount --lazy /mnt
        exec env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root DEBIAN_FRONTEND=noninteractive bash -ec "$2"' - "$@"
}

as_user() {
    inside "$1" "setpriv --reuid=1000 --regid=1000 --clear-groups env -C /tmp HOME=/tmp $2"
}

# demo ROOT FOLDER NAME: the demo must use the sandbox, and give the entry of this name full points.
demo() {
    as_user "$1" "boardjudge demo --out $2" >"$scratch/log" 2>&1 || fail "$(cat "$scratch/log")"
    grep -q "^[0-9]*,$3,[^,]*,ok,\([0-9]*\),\1,.*,bubblewrap," "$1/tmp/$2/leaderboard.csv" || fail "$3: $(cat "$scratch/log")"
}

try_deb() {
    local root=$scratch/$1 install='apt-get install -y -qq --no-install-recommends'
    debootstrap --variant=minbase "$1" "$root" ${MIRROR:+"$MIRROR"} >"$scratch/log" || fail "$(tail "$scratch/log")"
    cp "dist/boardjudge_"*"_$(dpkg --print-architecture).deb" "$root/tmp/boardjudge.deb"
    cp /etc/hosts "$root/etc/hosts"
    inside "$root" "$install /tmp/boardjudge.deb" >"$scratch/log" 2>&1 || fail "$(tail "$scratch/log")"
    demo "$root" bare simd
    inside "$root" "$install gcc libc6-dev" >"$scratch/log" 2>&1 || fail "$(tail "$scratch/log")"
    demo "$root" with-gcc starter-c
    echo "The .deb works on Debian $(cat "$root/etc/debian_version")."
}

(cd dist && sha256sum --check --quiet SHA256SUMS)
for archive in dist/*.tar.gz; do
    try_archive "$archive"
done
try_deb bookworm
try_deb trixie
