#pragma once

#include <vector>

#include "app/flags/argument_parser.h"
#include "app/session/comparison/options.h"

namespace twinray::cli {

/// Adds the flags that `render diff` and `render --compare` share, and returns them.
std::vector<Flag> add_comparison_flags(Command& command, DiffOptions& options);

/// Adds the flags that only `render diff` takes: how to tone map the files, and the tolerances.
void add_diff_flags(Command& command, DiffOptions& options);

}  // namespace twinray::cli
