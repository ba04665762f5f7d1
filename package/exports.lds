/* Only what include/ marks for export is visible in our own code. This also hides LLVM, and the
   standard library's templates, so that the host process may have an LLVM of its own. */
{
  global: _ZN8cxxremap*; _ZNK8cxxremap*; cxxremap_*;
  local: *;
};
