{
  global:
    _ZN8cxxremap6plugin13RecordOutline*;    /* cxxremap::plugin::RecordOutline */
    _ZN8cxxremap6plugin16ProfileForModule*; /* cxxremap::plugin::ProfileForModule */
  local: *;
};
