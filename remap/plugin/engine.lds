{
  global: _ZN8cxxremap6plugin16ProfileForModule*; /* cxxremap::plugin::ProfileForModule */
  local: *;
};
