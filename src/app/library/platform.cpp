#include <twinray/renderer.h>

#include "app/session/renderer/processor.h"

namespace twinray::v1 {

std::string_view version() { return TWINRAY_VERSION; }

void check_processor() {
  if (const char* problem = find_processor_problem()) throw DeviceError(problem);
}

}  // namespace twinray::v1
