// A libFuzzer target for the parser of one format. scripts/fuzz builds and runs it.

#include "scene/io/any_input.h"

namespace {

const twinray::test::AnyInput& input() {
  static const twinray::test::AnyInput only(TWINRAY_FUZZ_FORMAT);
  return only;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer calls these by name.
extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t size, size_t capacity);

/// Now and then it starts again from a sound file.
extern "C" size_t LLVMFuzzerCustomMutator(char* bytes, size_t size, size_t capacity, unsigned seed) {
  return LLVMFuzzerMutate(bytes, seed % 256 == 0 ? input().sample().copy(bytes, capacity) : size, capacity);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  input().load({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
