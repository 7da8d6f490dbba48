#pragma once

namespace twinray {

/// Returns why this processor cannot run Twinray, or null if it can. This function runs on any x86-64 processor.
const char* find_processor_problem();

}  // namespace twinray
