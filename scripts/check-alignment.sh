#!/usr/bin/env bash
# Fails unless each of the solvers' functions in a binary starts on a 64-byte boundary: check-alignment.sh BOARDJUDGE
set -euo pipefail
readelf --wide --syms "$1" | awk -v binary="$1" '
    $4 == "FUNC" && $8 ~ /boardjudge_solvers.*(simd|table)/ { all++; if ($2 !~ /[048c]0$/) { off++; print $2, $8 } }
    END { if (off || !all) { printf "FAILED: %d of %d functions in %s are not aligned\n", off, all, binary; exit 1 } }'
