// What `rename` does to a name that has tags, linkage or template arguments.

#ifndef REMAP_NAMES_REWRITE_RENAMED_TERM_H_
#define REMAP_NAMES_REWRITE_RENAMED_TERM_H_

#include "remap/names/itanium/levels.h"

namespace cxxremap {

// `path`, with the tags, linkage and arguments that `olds` have. Null if there is no telling which
// of its levels takes them.
const Term* RenamedTerm(const Levels& olds, const Term& path, TermFactory& make);

// The name with `static` if it had none, and otherwise without. Null if that would not show.
const Term* WithOtherLinkage(const Term& name, TermFactory& make);

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_RENAMED_TERM_H_
