// Prints the release and the namespace of the Abseil in use, for abseil_check.h.in.

#include <stdio.h>

#include "absl/base/config.h"

#define QUOTE_TOKENS(tokens) #tokens
#define QUOTE(tokens) QUOTE_TOKENS(tokens)

int main(void) {
  return puts(QUOTE(ABSL_LTS_RELEASE_VERSION) " " QUOTE(ABSL_OPTION_INLINE_NAMESPACE_NAME)) < 0;
}
