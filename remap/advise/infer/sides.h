#include "remap/advise/infer/from_files.h"  // IWYU pragma: export
