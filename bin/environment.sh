# Sourced by the other scripts. It sets `root` and `venv`, and defines `install`.
# LISA_VENV chooses another environment than .venv, and PYTHON the Python that makes it.

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
venv="${LISA_VENV:-$root/.venv}"

# Makes the environment and installs the project with the extras in $1, unless that is done.
install() {
  local stamp="$venv/.installed-${1:-base}"
  if [[ "$stamp" -nt "$root/setup.py" ]]; then return; fi
  if [[ ! -x "$venv/bin/pip" ]]; then
    if ! "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
      echo "lisa_tf needs Python 3.11 or newer. Name one: PYTHON=python3.12 $0" >&2
      exit 2
    fi
    "${PYTHON:-python3}" -m venv "$venv"
  fi
  echo "Installing into $venv. The first time, TensorFlow takes a few minutes." >&2
  "$venv/bin/pip" install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2
  touch "$stamp"
  for extra in ${1:+${1//,/ }}; do touch "$venv/.installed-$extra"; done
}
