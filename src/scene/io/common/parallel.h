#pragma once

#include <tbb/parallel_for.h>

#include <exception>

#include "scene/io/common/warnings.h"

namespace twinray::io {

/// Calls read(index, warnings) for each index, in parallel. The warnings and the first error follow the order of the
/// indices, not the schedule.
template <typename Read>
void read_in_parallel(size_t count, Warnings& warnings, Read read) {
  struct Report {
    Warnings warnings;
    std::exception_ptr error;
  };
  std::vector<Report> reports(count);
  const auto attempt = [&](size_t index) {
    try {
      read(index, reports[index].warnings);
    } catch (const InputError&) {
      reports[index].error = std::current_exception();
    }
  };
  tbb::parallel_for(size_t{0}, count, attempt, tbb::simple_partitioner());

  for (const Report& report : reports) {
    if (report.error) std::rethrow_exception(report.error);
    warnings.add(report.warnings);
  }
}

}  // namespace twinray::io
