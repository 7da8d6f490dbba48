#pragma once

#include "app/session/comparison/findings.h"

// The report and the heat maps.

namespace twinray {

/// Before any work. Throws InputError or OutputError for a file that could not be written, or would replace an input.
void check_files(const DiffOptions& options, std::span<const std::filesystem::path> inputs);

struct Exhibit {
  std::string name;
  const StoredImage& stored;
};

/// Those that the options ask for.
void write_files(const DiffOptions& options, std::string_view title, const std::array<Exhibit, 2>& images,
                 const Comparison& comparison, const Findings& findings);

}  // namespace twinray
