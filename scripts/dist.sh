#!/usr/bin/env bash
# Writes a static binary's archive and .deb into dist/, for each processor, with their checksums: dist.sh [x86_64|aarch64]...
# By default that is this machine's processor, and AArch64 too if it can be cross-built.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/arm-tools.sh
source scripts/arm-tools.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
umask 022

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct 2>/dev/null || date +%s)
export SOURCE_DATE_EPOCH

# build PROCESSOR: leaves the binary in the scratch folder, under that name.
build() (
    local target=$1-unknown-linux-gnu strip=strip
    if [[ $1 != "$(uname -m)" ]]; then
        use_arm_tools
        strip=aarch64-linux-gnu-strip
    fi
    # With --target, these flags leave build scripts and macros alone. The symbols stay, since profiles name functions.
    RUSTFLAGS="-C target-feature=+crt-static" cargo build --locked --release --target "$target" -p boardjudge
    $strip --strip-debug -o "$scratch/$1" "${CARGO_TARGET_DIR:-target}/$target/release/boardjudge"
)

# Writes what all processors share: man pages, completions, the manual and the licences.
write_share() {
    local share=$scratch/share doc=$scratch/share/doc/boardjudge command
    mkdir -p "$scratch/bin" "$doc" "$share"/{man/man1,bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d}
    ln -s "$scratch/$(uname -m)" "$scratch/bin/boardjudge"
    local PATH=$scratch/bin:$PATH
    for command in "" $(boardjudge --help | sed -n '/^Options:/q; s/^  \([a-z]\+\)  .*/\1/p'); do
        COLUMNS=1000 help2man --no-info --version-string="$version" --source="boardjudge $version" \
            --name="$(COLUMNS=1000 boardjudge ${command:+"$command"} -h | sed -n 1p)" "boardjudge${command:+ $command}" |
            sed "/^\.TH /s/^[^\"]*/.TH BOARDJUDGE${command:+-${command^^}} /" |
            gzip -9n >"$share/man/man1/boardjudge${command:+-$command}.1.gz"
    done
    boardjudge completions bash >"$share/bash-completion/completions/boardjudge"
    boardjudge completions zsh >"$share/zsh/vendor-completions/_boardjudge"
    boardjudge completions fish >"$share/fish/vendor_completions.d/boardjudge.fish"
    cp -r README.md CHANGELOG.md LICENSE-* docs "$doc"
    # The manual links to the source files that hold its details.
    grep -oh '](\.\./[^)#]*' docs/*.md | cut -c6- | sort -u | tar -cf - -T - | tar -xf - --no-same-owner -C "$doc"
    write_copyright >"$doc/copyright"
}

write_copyright() {
    echo "boardjudge is under MIT or Apache-2.0: see LICENSE-MIT and LICENSE-APACHE."
    echo "The binary includes the GNU C Library, under LGPL-2.1-or-later. 'make dist' links boardjudge's source to any version of it."
    echo "It also includes these crates. Their own licence texts follow the list."
    echo
    cargo tree --locked -p boardjudge --edges normal,no-proc-macro --prefix none --format '{p}: {l}' |
        sed '/^boardjudge/d; s/ (\*)$//' | sort -u | tee "$scratch/crates"
    local name release text
    while read -r name release _; do
        release=${release#v}
        for text in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${release%:}"/{LICEN[CS]E,COPYING,NOTICE}*; do
            [[ -f $text ]] || continue
            printf '\n== %s: %s ==\n\n' "$name" "${text##*/}"
            cat "$text"
        done
    done <"$scratch/crates"
}

package() {
    local name=boardjudge-$version-$1-linux architecture=amd64 root=$scratch/deb-$1
    [[ $1 == x86_64 ]] || architecture=arm64
    install -D "$scratch/$1" "$scratch/$name/bin/boardjudge"
    cp -r "$scratch/share" "$scratch/$name"
    tar --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" -czf "dist/$name.tar.gz" -C "$scratch" "$name"

    mkdir -p "$root/DEBIAN"
    mv "$scratch/$name" "$root/usr"
    cat >"$root/DEBIAN/control" <<END
Package: boardjudge
Version: $version
Architecture: $architecture
Maintainer: The boardjudge project
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: bubblewrap
Recommends: gcc, g++, libc6-dev, make, python3, default-jdk-headless, mono-mcs, rustc, valgrind, gcc-avr, avr-libc, libsimavr-dev, libelf-dev, pkg-config
Suggests: cargo, clang, cmake, git, arduino-builder, arduino-core-avr
Description: benchmarks and grades chess board validators
 Tests, times and ranks programs that say whether a chess board is invalid,
 valid or in check. It runs contests and courses, catches regressions in CI,
 and counts cycles on a simulated Arduino.
END
    dpkg-deb --root-owner-group -Zgzip --build "$root" "dist/boardjudge_${version}_$architecture.deb" >/dev/null
}

processors=("$@")
if ((${#processors[@]} == 0)); then
    processors=("$(uname -m)")
    if [[ $(uname -m) == x86_64 ]] && (use_arm_tools); then
        processors+=(aarch64)
    fi
fi
# This machine's own binary writes the man pages.
for processor in $(printf '%s\n' "$(uname -m)" "${processors[@]}" | sort -u); do
    build "$processor"
done
write_share
mkdir -p dist
rm -f dist/boardjudge[-_]*.{tar.gz,deb}
for processor in "${processors[@]}"; do
    package "$processor"
done
cd dist
sha256sum boardjudge[-_]*.{tar.gz,deb} | tee SHA256SUMS
