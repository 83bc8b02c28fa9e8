# shellcheck shell=bash
# Set-up shared by the scripts in this folder. Each function does nothing if its work is done.
set -euo pipefail

caller_dir=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."
cache=${LOCKSTEP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/lockstep}
torch_version=2.13.0

install_packages() {
  local package missing=() sudo=()
  for package in "$@"; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_build_packages() {
  local packages
  mapfile -t packages <ci/packages.txt
  install_packages "${packages[@]}"
}

# Exports LOCKSTEP_PYTHON: the caller's own, or a pinned CPU environment in the cache.
provide_torch() {
  if [[ -n ${LOCKSTEP_PYTHON:-} ]]; then
    [[ $LOCKSTEP_PYTHON != [^/]*/* ]] || export LOCKSTEP_PYTHON=$caller_dir/$LOCKSTEP_PYTHON
    return
  fi
  local prefix=$cache/torch-$torch_version
  export LOCKSTEP_PYTHON=$prefix/bin/python
  [[ -e $prefix/complete ]] || create_torch_environment "$prefix"
  # What PyTorch's operator and module databases import, and `lockstep.check`.
  "$LOCKSTEP_PYTHON" -c 'import cloudpickle, expecttest, setuptools' 2>/dev/null ||
    "$LOCKSTEP_PYTHON" -m pip install -q cloudpickle expecttest setuptools
  # The one other compiler that the default tests run. pip show does not import it.
  "$LOCKSTEP_PYTHON" -m pip show -q onnxruntime 2>/dev/null ||
    "$LOCKSTEP_PYTHON" -m pip install -q --no-deps -r ci/pins/onnxruntime.txt
  "$LOCKSTEP_PYTHON" -c 'import packaging' 2>/dev/null || "$LOCKSTEP_PYTHON" -m pip install -q packaging
}

create_torch_environment() {
  local prefix=$1 conda
  rm -rf "$prefix"
  if conda=$(command -v micromamba || command -v conda); then
    "$conda" create -y -q -p "$prefix" --override-channels -c conda-forge \
      python=3.12 "pytorch=$torch_version=cpu_generic*" numpy pip
  else
    install_packages python3-venv python3-dev
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q "torch==$torch_version" numpy
  fi
  touch "$prefix/complete"
}

# Puts the Python tools of ci/requirements.txt on PATH.
provide_python_tools() {
  local prefix=$cache/tools
  if ! cmp -s ci/requirements.txt "$prefix/requirements.txt"; then
    install_packages python3-venv
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q -r ci/requirements.txt
    cp ci/requirements.txt "$prefix/"
  fi
  export PATH=$prefix/bin:$PATH
}
