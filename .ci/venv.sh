# Sourced by ./play, ./check and ./build-zip, with $root set to the repository.

# prepare_venv NAME EXTRAS: find a Python that can run OE, and have it prepare .venv. play.bat does the same.
prepare_venv() {
    for python in "$root/.venv/bin/python" ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$python" "$root/.ci/prepare_venv.py" 2>/dev/null; then
            "$python" "$root/.ci/prepare_venv.py" "$@"
            return
        fi
    done
    fail "OE needs a Python from 3.11 to 3.14. Install one, or set PYTHON to its path."
}

# need_packages NAME...: on Debian, install those that are missing, or name them if this is not root.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    [ "$(id -u)" = 0 ] || fail "Some system packages are missing. Run: sudo apt-get install$missing"
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

fail() {
    echo "$1" >&2
    exit 1
}
