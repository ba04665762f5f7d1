#ifndef REMAP_NAMES_ITANIUM_INLINING_H_
#define REMAP_NAMES_ITANIUM_INLINING_H_

// Forces inlining of the functions that a lookup calls for every term, where GCC would give up too
// early. It is off in unoptimised builds, where it would only make stack frames larger.
#ifdef __OPTIMIZE__
#define CXXREMAP_ALWAYS_INLINE __attribute__((always_inline))
#else
#define CXXREMAP_ALWAYS_INLINE
#endif

// Keeps a function's locals out of its recursive caller's frame.
#define CXXREMAP_NEVER_INLINE __attribute__((noinline))

#endif  // REMAP_NAMES_ITANIUM_INLINING_H_
