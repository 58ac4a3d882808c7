#!/usr/bin/env bash
# The original's evaluation: bin/evaluate.sh config/conll05-lisa.conf --save_dir DIR --test_files A
set -eo pipefail
source "$(dirname "$0")/original.sh"
exec "$lisa" evaluate "$save_dir" "${supplies[@]}" "${flags[@]}"
