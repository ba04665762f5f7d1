#ifndef CXXREMAP_EXPORT_H_
#define CXXREMAP_EXPORT_H_

// Marks what the shared library exports.
#define CXXREMAP_EXPORT __attribute__((visibility("default")))

#endif  // CXXREMAP_EXPORT_H_
