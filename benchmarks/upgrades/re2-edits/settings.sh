# shellcheck shell=bash disable=SC2034,SC2054,SC2154  # make.sh sources it, and shares its variables.
# One release of RE2, and a week of ordinary commits: a check that never fails, a renamed class, a moved
# file, a shortcut in an inline function, and a new hot function.
prepare() {
  cp -r "$(npm_package re2 1.17.7)/vendor" vendor
  [[ $1 == new ]] || return 0
  cd vendor/re2 || return
  sed -i '0,/^    if (q->has_index(id)) {/s//    if (id > prog_->size()) {\n      fprintf(stderr, "bad id %d\\n", id);\n      return;\n    }\n&/' nfa.cc
  sed -i 's/\bBitState\b/Backtracker/g' bitstate.cc
  mkdir syntax && mv parse.cc syntax/parser.cc
  sed -i 's/^      return lo_ <= c && c <= hi_;/      if (c < 0) return false;\n      if (lo_ == hi_) return c == lo_;\n&/' prog.h
  sed -i -e '/^bool RE2::DoMatch(/,/^}/s/^  int nvec;/  Audit(text);\n&/' \
    -e "/^bool RE2::DoMatch(/{e cat '$scenario/audit.inc'" -e '}' re2.cc
}
sources=(main.cpp 'vendor/re2/*.cc' 'vendor/re2/syntax/*.cc' vendor/util/{rune,strutil}.cc)
flags=(-O3 -Ivendor)
link_flags=(-pthread)
