#!/usr/bin/env bash
# The original's training command: bin/train.sh config/conll05-lisa.conf --save_dir DIR --train_files A
set -eo pipefail
source "$(dirname "$0")/original.sh"
exec "$lisa" train ${experiment:+"$experiment"} --save_dir "$save_dir" "${flags[@]}"
