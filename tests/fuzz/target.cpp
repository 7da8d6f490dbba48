// A libFuzzer target for the parser of one format. scripts/fuzz builds and runs it.

#include "scene/io/parser_harness.h"

namespace {

const twinray::test::ParserHarness& input() {
  static const twinray::test::ParserHarness only(TWINRAY_FUZZ_FORMAT);
  return only;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer calls these by name.
extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t size, size_t capacity);

/// Mutates the input, and now and then starts again from a valid file.
extern "C" size_t LLVMFuzzerCustomMutator(char* bytes, size_t size, size_t capacity, unsigned seed) {
  return LLVMFuzzerMutate(bytes, seed % 256 == 0 ? input().sample().copy(bytes, capacity) : size, capacity);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  input().load({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
