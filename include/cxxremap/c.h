/* The core of cxxremap for C, and for any language that can call C.
 *
 *   char* error = NULL;
 *   const char* path = "rules.txt";
 *   cxxremap_rules* rules = cxxremap_rules_load(&path, 1, &error);
 *   cxxremap_index* index = cxxremap_index_create(rules, new_names, new_count);
 *   cxxremap_match match = cxxremap_index_find(index, old_name, strlen(old_name));
 *   if (match.name != NULL) puts(match.name);
 *
 * Each handle stands for the class of that name in rules.h, index.h or rewriter.h, whose comments
 * give the costs. A handle copies what it needs of its arguments, so they may be destroyed in any
 * order. It is immutable, and safe to share between threads. Destroying NULL does nothing.
 *
 * A single name or text comes with its size, and needs no NUL. The names in an array end in one. */

#ifndef CXXREMAP_C_H_
#define CXXREMAP_C_H_

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming) */

#include <stddef.h>
#include <stdint.h>

#include "cxxremap/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cxxremap_rules cxxremap_rules;
typedef struct cxxremap_index cxxremap_index;
typedef struct cxxremap_mapping cxxremap_mapping;
typedef struct cxxremap_rewriter cxxremap_rewriter;

/* Frees a string that one of these functions gave to the caller. */
CXXREMAP_EXPORT void cxxremap_free(char* text);

/* The low 64 bits of a name's MD5, as LLVM's profiles store it. */
CXXREMAP_EXPORT uint64_t cxxremap_name_hash(const char* name, size_t size);

/* On failure these return NULL, and set `*error` to "FILE:LINE: cause", for the caller to free.
 * `error` may be NULL. */
CXXREMAP_EXPORT cxxremap_rules* cxxremap_rules_parse(const char* text, size_t size,
                                                     const char* file_name, char** error);
CXXREMAP_EXPORT cxxremap_rules* cxxremap_rules_load(const char* const* paths, size_t count,
                                                    char** error);
CXXREMAP_EXPORT void cxxremap_rules_destroy(cxxremap_rules* rules);

/* A name under the rules, as in key.h. Two keys are equal if both halves are. Either is a hash. */
typedef struct {
  uint64_t high;
  uint64_t low;
} cxxremap_key;

CXXREMAP_EXPORT cxxremap_key cxxremap_key_of(const cxxremap_rules* rules, const char* name,
                                             size_t size);

typedef enum {
  CXXREMAP_MATCH_EXACT = 0,       /* The new build has the same spelling. */
  CXXREMAP_MATCH_REMAPPED = 1,    /* The new build spells it otherwise. */
  CXXREMAP_MATCH_AMBIGUOUS = 2,   /* It could be one of several functions. */
  CXXREMAP_MATCH_MISSING = 3,     /* The new build lacks it. */
  CXXREMAP_MATCH_UNPARSEABLE = 4, /* It starts like a mangled name, but is none. */
  CXXREMAP_MATCH_TOO_COMPLEX = 5  /* It is past a limit of length or nesting. */
} cxxremap_match_outcome;

typedef struct {
  cxxremap_match_outcome outcome;
  /* The new name, or NULL if there is none. It lasts as long as the handle that was asked. */
  const char* name;
  /* If there is a name, its first position among those that the index was given. */
  size_t position;
} cxxremap_match;

/* The names of a new build, in which to look up those of an old one. */
CXXREMAP_EXPORT cxxremap_index* cxxremap_index_create(const cxxremap_rules* rules,
                                                      const char* const* new_names, size_t count);
CXXREMAP_EXPORT cxxremap_match cxxremap_index_find(const cxxremap_index* index,
                                                   const char* old_name, size_t size);
CXXREMAP_EXPORT void cxxremap_index_destroy(cxxremap_index* index);

/* All the names of one old profile, matched against an index. No new name goes to two of them. */
CXXREMAP_EXPORT cxxremap_mapping* cxxremap_mapping_create(const cxxremap_index* index,
                                                          const char* const* old_names,
                                                          size_t count);
/* The match of the old name at this position. Past the end, it is missing. */
CXXREMAP_EXPORT cxxremap_match cxxremap_mapping_match(const cxxremap_mapping* mapping,
                                                      size_t position);
/* The match of the old name with this hash, which is how a profile stores a call target. If it has
 * a name, sets `*new_hash` to what a fresh profile would store. `new_hash` may be NULL. */
CXXREMAP_EXPORT cxxremap_match cxxremap_mapping_find_hash(const cxxremap_mapping* mapping,
                                                          uint64_t old_hash, uint64_t* new_hash);
CXXREMAP_EXPORT void cxxremap_mapping_destroy(cxxremap_mapping* mapping);

typedef enum { CXXREMAP_OLD_TO_NEW = 0, CXXREMAP_NEW_TO_OLD = 1 } cxxremap_direction;

typedef enum {
  CXXREMAP_REWRITE_UNCHANGED = 0,   /* No rule touches the name. */
  CXXREMAP_REWRITE_REWRITTEN = 1,   /* The result is the other side's spelling. */
  CXXREMAP_REWRITE_UNSETTLED = 2,   /* The rules allow more than one spelling. */
  CXXREMAP_REWRITE_UNVERIFIED = 3,  /* A rule applies, but the result could not be proved right. */
  CXXREMAP_REWRITE_UNPARSEABLE = 4, /* It starts like a mangled name, but is none. */
  CXXREMAP_REWRITE_TOO_COMPLEX = 5  /* It is past a limit of length or nesting. */
} cxxremap_rewrite_outcome;

/* Works out a symbol's name on the other side of a rename, with no build to look in. */
CXXREMAP_EXPORT cxxremap_rewriter* cxxremap_rewriter_create(const cxxremap_rules* rules,
                                                            cxxremap_direction direction);
/* Sets `*result`, for the caller to free: the new spelling if rewritten, or else a copy of `name`.
 */
CXXREMAP_EXPORT cxxremap_rewrite_outcome cxxremap_rewriter_apply(const cxxremap_rewriter* rewriter,
                                                                 const char* name, size_t size,
                                                                 char** result);
CXXREMAP_EXPORT void cxxremap_rewriter_destroy(cxxremap_rewriter* rewriter);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif /* CXXREMAP_C_H_ */
