# shellcheck shell=bash
# Sourced by the other scripts.

# Installs those of these Debian packages that are missing.
need_packages() {
  local package missing=() sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# need_venv FOLDER REQUIREMENT... makes a Python environment, unless it is there already.
need_venv() {
  local folder=$1
  shift
  [ "$(cat "$folder/installed" 2>/dev/null)" != "$*" ] || return 0
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  python3 -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet --no-compile "$@"
  echo "$*" >"$folder/installed"
}
