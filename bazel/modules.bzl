"""The system's pkg-config modules, by the label that each has upstream."""

ABSEIL = {
    "absl/base:core_headers": "absl_core_headers",
    "absl/container:btree": "absl_btree",
    "absl/container:flat_hash_map": "absl_flat_hash_map",
    "absl/container:flat_hash_set": "absl_flat_hash_set",
    "absl/container:inlined_vector": "absl_inlined_vector",
    "absl/container:node_hash_map": "absl_node_hash_map",
    "absl/functional:function_ref": "absl_function_ref",
    "absl/hash:hash": "absl_hash",
    "absl/numeric:int128": "absl_int128",
    "absl/status:status": "absl_status",
    "absl/status:statusor": "absl_statusor",
    "absl/strings:str_format": "absl_str_format",
    "absl/strings:strings": "absl_strings",
    "absl/types:span": "absl_span",
}

GOOGLETEST = {":gtest": "gmock", ":gtest_main": "gmock_main"}

BENCHMARK = {":benchmark": "benchmark"}
