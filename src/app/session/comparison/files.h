#pragma once

#include "app/session/comparison/summary.h"

// The report and the heat maps.

namespace twinray {

/// Checks the outputs before any work is done. Throws InputError or OutputError for a file that could not be written,
/// or would replace an input.
void check_comparison_files(const DiffOptions& options, std::span<const std::filesystem::path> inputs);

struct NamedImage {
  std::string name;
  const StoredImage& stored;
};

/// Writes the report and the heat maps that the options ask for.
void write_comparison_files(const DiffOptions& options, std::string_view title, const std::array<NamedImage, 2>& images,
                            const Comparison& comparison, const ComparisonSummary& summary);

}  // namespace twinray
