#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace twinray::test {

/// Whether a missing GPU is a failure. Set TWINRAY_REQUIRE_GPU=1 on a GPU host, or a run in which CUDA is broken would
/// pass by skipping its tests.
inline bool requires_gpu() {
  const char* value = std::getenv("TWINRAY_REQUIRE_GPU");
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace twinray::test

/// Ends a test or its SetUp() because the GPU cannot be used.
#define TWINRAY_SKIP_FOR_GPU(problem)                                                          \
  do {                                                                                         \
    if (::twinray::test::requires_gpu()) FAIL() << "TWINRAY_REQUIRE_GPU=1, but " << (problem); \
    GTEST_SKIP() << (problem);                                                                 \
  } while (false)
