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
  ccache
  chromium
  clang-14
  clang-19
  clang-22
  cmake
  git
  jq
  libbenchmark-dev
  libc++-19-dev
  libc++abi-19-dev
  libclang-rt-14-dev
  libclang-rt-19-dev
  libclang-rt-22-dev
  libgmock-dev
  lld-19
  llvm-19
  llvm-19-dev
  llvm-22
  make
  man-db
  ninja-build
  python3
)

LINT_PACKAGES=(
  "${BUILD_PACKAGES[@]}"
  clang-22
  clang-format-19
  clang-tidy-22
  git
  libbenchmark-dev
  libgmock-dev
  mypy
  shellcheck
)

# has_elsewhere PACKAGE: whether a system other than Debian has what that package would bring.
has_elsewhere() {
  case $1 in
    bazel-bootstrap*) command -v bazel ;;
    g++) command -v c++ ;;
    libabsl-dev) pkg-config absl_statusor ;;
    libbenchmark-dev) pkg-config benchmark ;;
    libgmock-dev) pkg-config gmock ;;
    libzstd-dev) pkg-config libzstd ;;
    lib*) ;; # clang's own libraries, which others ship with it.
    lld-*) command -v "ld.$1" ;;
    llvm-22-dev) command -v "${LLVM_CONFIG:-llvm-config}" || compgen -c llvm-config ;;
    llvm-*) command -v "llvm-config-${1//[!0-9]/}" ;;
    man-db) command -v man ;;
    ninja-build) command -v ninja ;;
    pkgconf) command -v pkg-config ;;
    zlib1g-dev) pkg-config zlib ;;
    *) command -v "$1" ;;
  esac >/dev/null 2>&1
}

# may_install PACKAGE...: asks, if there is a terminal to ask on.
may_install() {
  [[ -t 2 ]] && { : </dev/tty; } 2>/dev/null || return 0
  local answer
  read -r -p "These packages are missing: $*"$'\n''Install them with apt-get? [y/N] ' answer </dev/tty &&
    [[ $answer == [yY]* ]]
}

# install_packages PACKAGE...: on Debian, installs those that are missing. Elsewhere, names them.
install_packages() {
  local package
  if ! grep -qsx ID=debian /etc/os-release; then
    for package; do
      has_elsewhere "$package" || echo "warning: found nothing like Debian's $package; install it" >&2
    done
    return 0
  fi
  local missing as_root=()
  mapfile -t missing < <(comm -23 <(printf '%s\n' "$@" | sort -u) \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null |
      sed -n 's/^installed //p' | sort -u))
  ((${#missing[@]} > 0)) || return 0

  may_install "${missing[@]}" || {
    echo "error: nothing was installed; as root, run: apt-get install ${missing[*]}" >&2
    exit 2
  }
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update </dev/null >&2 || true # One source that is down need not stop the rest.
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null || {
    echo "error: could not install them; as root, run: apt-get install ${missing[*]}" >&2
    exit 2
  }
}

# common_includes: prints an #include for each library header that is in wide use. Parsing those is
# half the time of clang-tidy or of an unoptimised compile, so it pays to precompile them.
common_includes() {
  grep -rhoE --include='*.cc' --include='*.h' '^#include (<[a-z_]+>|"(absl|gtest|llvm)/.*")' "$ROOT/remap" |
    sort | uniq -c | awk '$1 >= 8 { print $2, $3 }'
}

# build TARGET...: builds optimised, into "$ROOT/bazel-bin". Says nothing unless that fails or takes
# a while, and leaves standard input and output alone.
build() {
  local log llvms status=0
  # Naming them makes Bazel look again for plugins to build, once another LLVM is installed.
  llvms="${CXXREMAP_PLUGIN_LLVM_CONFIGS:-} $(compgen -c llvm-config | sort -u | xargs || true)"
  log=$(mktemp)
  (cd "$ROOT" && exec bazel build -c opt --color=no --curses=no --show_progress_rate_limit=10 \
    --repo_env=CXXREMAP_PLUGIN_LLVM_CONFIGS="$llvms" "$@") </dev/null >"$log" 2>&1 &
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
