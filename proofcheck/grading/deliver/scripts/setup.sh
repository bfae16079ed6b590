#!/usr/bin/env bash
# Gradescope's own harness runs on the image's Python 3.10, so proofcheck gets a private one beside it.
set -euo pipefail
source="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
[ -f "$source/assignment.toml" ] || source="$source/source"
private="$(dirname "$source")/proofcheck"

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update && apt-get install -y python3-pip
fi
python3 -m pip install --quiet --upgrade --target "$private/uv" uv
uv="$private/uv/bin/uv"

# uv fetches this version of Python unless the machine has it already.
export UV_PYTHON_INSTALL_DIR="$private/python"
rm -rf "$private/venv"
"$uv" venv --quiet --no-project --python "$(cat "$source/python-version")" "$private/venv"
"$uv" pip install --quiet --no-cache --compile-bytecode --python "$private/venv/bin/python" \
    --requirement "$source/requirements.txt" "$source"/proofcheck-*.whl

# A broken install fails the build now, and not every submission later.
"$private/venv/bin/python" -I -c "import proofcheck.grading.autograder"
