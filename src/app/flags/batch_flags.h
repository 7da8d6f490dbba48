#pragma once

#include "app/flags/argument_parser.h"
#include "app/session/batch/options.h"

namespace twinray {

inline constexpr const char* batch_summary = "Render a data set: many views of many models";

/// Adds the flags of `batch`. The options must outlive the parsing.
void add_batch_flags(Command& command, BatchOptions& options);

/// After parsing, fills in what the options need to know of the command line itself.
void note_batch_arguments(const Command& command, std::span<const char* const> arguments, BatchOptions& options);

}  // namespace twinray
