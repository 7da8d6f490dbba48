#include "render/cpu/stream/choice.h"

#include <cstdlib>

#include "base/error.h"
#include "base/in_quotes.h"

namespace twinray::stream {

const StreamTraversal* chosen_traversal() {
  const char* const variable = std::getenv("TWINRAY_SIMD");
  const std::string_view wanted = variable != nullptr ? variable : "";
  std::string usable;
  for (const StreamTraversal& traversal : stream_traversals()) {
    if (wanted.empty() || wanted == traversal.instruction_set) return &traversal;
    usable.append(traversal.instruction_set).append(", ");
  }
  if (wanted.empty() || wanted == "none") return nullptr;
  throw DeviceError(fmt::format("TWINRAY_SIMD is {}, but this processor and this build have only: {}none",
                                in_quotes(wanted), usable));
}

}  // namespace twinray::stream
