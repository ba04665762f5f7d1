#!/usr/bin/env bash
# man_page.sh CXXREMAP: prints the man page. The commands and their options come from the help.
set -euo pipefail
cxxremap=$1

cat <<END
.TH CXXREMAP 1 "" "$("$cxxremap" --version)"
END
cat <<'END'
.SH NAME
cxxremap \- keep a PGO profile useful after the code changes
.SH SYNOPSIS
.B cxxremap
.I COMMAND
.RI [ ARGUMENT ]...
.SH DESCRIPTION
A profile knows functions by their mangled names and their control flow, so an edit makes it stale.
Build what you profile with
.BR "cxxremap flags \-\-record" ,
and keep that build's
.B outline
beside the profile.
With both,
.B cxxremap flags
has clang repair the profile in each later compile, and
.B report
says when to profile again.
.PP
.B convert
gives a profile the names of a new build ahead of time, by rules that say what changed.
It reads LLVM's instrumentation and sample profiles, BOLT's profiles and linkers' order files.
A name that could be one of several functions is reported, and never guessed.
.PP
.I OLD
and
.I NEW
are anything that holds names: a list, an executable, a library, an object, an archive, bitcode or
a profile.
.B \-
is standard input.
.SH COMMANDS
END

for command in $("$cxxremap" --help | sed -nE 's/^  ([a-z]+) .*/\1/p'); do
  echo ".SS $command"
  "$cxxremap" "$command" --help | sed -nE '
    s/\\/\\e/g
    1 { s/-/\\-/g; p; d }
    /--help /d
    s/^Usage: (.*)/.PP\n.B \1/
    s/^ {2,6}(-[^ ]+( --[^ ]+)?)( [^ ]+)? +(.*)/.TP\n\\fB\1\\fI\3\\fR\n\4/
    s/^  (cxxremap .*)/.PP\nFor example:\n.IP\n\1/
    T
    s/-/\\-/g
    p'
done

cat <<'END'
.SH RULES
A rule file has one rule a line, with the old spelling first.
.B #
starts a comment.
.TP
.B rename shop::Basket shop::v2::Cart
A namespace, class, template, function or member, in C++ spelling.
.TP
.B tag ne[0\-9]* nqe[0\-9]*
ABI tags, as shell patterns.
.B \-
is no tag.
.TP
.B path src/old/ lib/new/
A file or folder that moved.
.TP
.B use libstdc++\-to\-libc++
A built-in set of rules.
.TP
.BR "name 3std St3__1" ", " "type m y" ", " "encoding 7old_api 7new_api"
Mangled fragments, as
.BR llvm\-cxxmap (1)
takes them.
.SH EXIT STATUS
0 when done, 1 when the answer is no, and 2 for wrong usage or bad input.
.SH SEE ALSO
.BR clang (1),
.BR llvm\-profdata (1),
and the manual in the project's
.I docs
folder.
END
