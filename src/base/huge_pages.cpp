#include "base/huge_pages.h"

#include <sys/mman.h>

#include <memory>

namespace twinray {

void prefer_huge_pages(void* start, size_t bytes) {
  constexpr size_t huge_page = size_t{2} << 20;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

}  // namespace twinray
