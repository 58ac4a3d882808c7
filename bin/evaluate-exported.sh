#!/usr/bin/env bash
# Like evaluate.sh, but scores the export of a run. --save_dir may also name the export itself.
set -eo pipefail
source "$(dirname "$0")/original.sh"
if [[ -d "$save_dir/export" ]]; then save_dir="$save_dir/export"; fi
exec "$lisa" evaluate "$save_dir" "${supplies[@]}" "${flags[@]}"
