# Sourced by the launchers that take the original LISA's arguments: CONF [FLAG]...
# It sets `lisa`, `experiment`, `supplies` (what CONF implies for evaluation), `save_dir` and `flags`.

source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
if lisa="$(command -v lisa)"; then :; else
  install
  lisa="$venv/bin/lisa"
fi

experiment="" save_dir="" supplies=() flags=()
if [[ $# -gt 0 && "$1" != -* ]]; then
  experiment="$1"
  shift
fi
if [[ "$experiment" == *.conf ]]; then experiment="$(basename "$experiment" .conf)"; fi
case "$experiment" in
  *-gold-parse | *-dm) supplies=(--parse given) ;;
  *srl-only | conll09-parse) supplies=(--predicates gold) ;;
esac
experiment="${experiment%-gold-parse}"
experiment="${experiment%-dm}"

while [[ $# -gt 0 ]]; do
  case "$1" in
    --save[-_]dir=*) save_dir="${1#*=}" ;;
    --save[-_]dir) save_dir="${2:-}"; shift $(($# > 1)) ;;
    *) flags+=("$1") ;;
  esac
  shift
done
if [[ -z "$save_dir" ]]; then
  echo "Usage: $0 CONF --save_dir DIR [FLAG]...   (see docs/from-the-original.md)" >&2
  exit 2
fi
