# Sourced by ./play and ./check, with $root set to the repository.

# prepare_venv NAME EXTRAS: make .venv and install the project in it, unless that is already done and up to date.
prepare_venv() {
    stamp="$root/.venv/ready-for-$1"
    wanted="$root $(cksum <"$root/pyproject.toml")"
    [ -x "$root/.venv/bin/oe" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    if ! "$root/.venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=
        for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
            if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
                python=$candidate
                break
            fi
        done
        [ -n "$python" ] || fail "OE needs Python 3.11 or newer. Install it, or set PYTHON to its path."
        echo "Making .venv" >&2
        "$python" -m venv --clear "$root/.venv" >&2 || fail "Could not make .venv. On Debian, install python3-venv."
    fi
    echo "Installing OE and its libraries in .venv. This happens once." >&2
    "$root/.venv/bin/python" -m pip install --disable-pip-version-check --editable "$root$2" >&2 ||
        fail "The installation failed. The noise package needs a C compiler: on Debian, install gcc and python3-dev."
    echo "$wanted" >"$stamp"
}

fail() {
    echo "$1" >&2
    exit 1
}
