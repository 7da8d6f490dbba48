#pragma once

#include <tbb/parallel_for.h>

#include <atomic>
#include <exception>
#include <mutex>

#include "base/error.h"

namespace twinray {

/// Calls trace(index) for each of `count` batches, in parallel. If several throw a SampleError, this throws that of the
/// first, so that the sample which a user is told to replay does not depend on the threads.
void for_each_batch(size_t count, auto trace) {
  std::atomic<size_t> first_failed = count;
  std::exception_ptr failure;
  std::mutex mutex;
  tbb::parallel_for(size_t{0}, count, [&](size_t index) {
    try {
      if (index < first_failed) trace(index);
    } catch (const SampleError&) {
      if (const std::scoped_lock lock(mutex); index < first_failed) {
        first_failed = index;
        failure = std::current_exception();
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace twinray
