#pragma once

#include <cstddef>

namespace twinray {

/// Asks the system to back memory that has not been touched yet with large pages. It is then quicker to fill, and to
/// read in no particular order. Nothing is lost if the system declines.
void prefer_huge_pages(void* start, size_t bytes);

}  // namespace twinray
