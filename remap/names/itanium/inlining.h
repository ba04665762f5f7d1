#ifndef REMAP_NAMES_ITANIUM_INLINING_H_
#define REMAP_NAMES_ITANIUM_INLINING_H_

// For what a lookup does once for each term, where GCC's limits on inlining stop too early. Without
// optimisation it would only multiply the size of each frame.
#ifdef __OPTIMIZE__
#define CXXREMAP_ALWAYS_INLINE __attribute__((always_inline))
#else
#define CXXREMAP_ALWAYS_INLINE
#endif

// Keeps a function's locals out of its recursive caller's frame.
#define CXXREMAP_NEVER_INLINE __attribute__((noinline))

#endif  // REMAP_NAMES_ITANIUM_INLINING_H_
