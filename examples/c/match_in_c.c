/* match_in_c RULES OLD_NAME NEW_NAME...: prints the new name that the old one matches. */

#include <stdio.h>
#include <string.h>

#include "cxxremap/c.h"

int main(int argc, const char** argv) {
  if (argc < 4) {
    fputs("usage: match_in_c RULES OLD_NAME NEW_NAME...\n", stderr);
    return 2;
  }
  char* error = NULL;
  cxxremap_rules* rules = cxxremap_rules_load(&argv[1], 1, &error);
  if (rules == NULL) {
    fprintf(stderr, "error: %s\n", error);
    cxxremap_free(error);
    return 2;
  }

  cxxremap_index* index = cxxremap_index_create(rules, &argv[3], (size_t)argc - 3);
  const cxxremap_match match = cxxremap_index_find(index, argv[2], strlen(argv[2]));
  const int status = match.name != NULL ? 0 : 1;
  if (match.name != NULL) puts(match.name);

  cxxremap_index_destroy(index);
  cxxremap_rules_destroy(rules);
  return status;
}
