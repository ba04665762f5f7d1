# shellcheck shell=bash
# Sourced by the other scripts here: the Debian packages that each job needs, and how to get them.
# shellcheck disable=SC2034  # The scripts that source this use its variables.

ROOT=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

BUILD_PACKAGES=(
  bazel-bootstrap
  bazel-bootstrap-source
  g++
  libabsl-dev
  libzstd-dev
  llvm-22-dev
  pkgconf
  zlib1g-dev
)

TEST_PACKAGES=(
  "${BUILD_PACKAGES[@]}"
  chromium
  clang-19
  clang-22
  cmake
  git
  jq
  libbenchmark-dev
  libc++-19-dev
  libc++abi-19-dev
  libclang-rt-19-dev
  libclang-rt-22-dev
  libgmock-dev
  lld-19
  llvm-19
  llvm-19-dev
  llvm-22
  man-db
  ninja-build
)

LINT_PACKAGES=(
  "${BUILD_PACKAGES[@]}"
  clang-format-19
  clang-tidy-19
  git
  libbenchmark-dev
  libgmock-dev
  shellcheck
)

# install_packages PACKAGE...: installs those that are missing, and says so on standard error.
# Other systems than Debian's are left to bring their own.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local missing as_root=()
  mapfile -t missing < <(comm -23 <(printf '%s\n' "$@" | sort -u) \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null |
      sed -n 's/^installed //p' | sort -u))
  ((${#missing[@]} > 0)) || return 0

  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update </dev/null >&2 || true # One source that is down need not stop the rest.
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null || {
    echo "error: could not install them; as root, run: apt-get install ${missing[*]}" >&2
    exit 2
  }
}

# build TARGET...: builds optimised, into "$ROOT/bazel-bin". Says nothing unless that fails or takes
# a while, and leaves standard input and output alone.
build() {
  local log status=0
  log=$(mktemp)
  (cd "$ROOT" && exec bazel build -c opt --color=no --curses=no --show_progress_rate_limit=10 "$@") \
    </dev/null >"$log" 2>&1 &
  local bazel=$!
  if ! timeout 8 tail --pid="$bazel" -s 0.02 -f /dev/null; then
    echo "Building $*; the first time takes a few minutes." >&2
    if [[ -t 2 ]]; then tail --pid="$bazel" -f "$log" | grep --line-buffered '^\[' >&2 || true; fi
  fi
  wait "$bazel" || status=$?
  ((status == 0)) || cat "$log" >&2
  rm -f "$log"
  ((status == 0)) || exit 2
}
