#!/usr/bin/env bash
root="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"

# Whatever happens next, Gradescope finds a valid file. proofcheck replaces it after each problem.
mkdir -p "$root/results"
cp "$root/source/unchecked.json" "$root/results/results.json"

# Gradescope discards all results at 10 minutes. With -I, no file of the student's can be imported.
timeout --kill-after=10 540 "$root/proofcheck/venv/bin/python" -I -m proofcheck.grading.autograder "$root"
exit 0
