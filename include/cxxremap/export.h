#ifndef CXXREMAP_EXPORT_H_
#define CXXREMAP_EXPORT_H_

// Marks what the shared library exports.
#define CXXREMAP_EXPORT __attribute__((visibility("default")))

// Marks a class that is nested in an exported one, and is no part of the API.
#define CXXREMAP_PRIVATE __attribute__((visibility("hidden")))

#endif  // CXXREMAP_EXPORT_H_
