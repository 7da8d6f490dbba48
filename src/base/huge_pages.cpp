#include "base/huge_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace twinray {

void prefer_huge_pages(void* start, size_t bytes) {
  constexpr size_t huge_page = size_t{2} << 20;
  if (bytes < 2 * huge_page) return;
  // The advice covers every page that the memory touches. Advice for only a part would split the mapping, and mremap()
  // could then not move it.
  const size_t before = reinterpret_cast<uintptr_t>(start) % getpagesize();
  madvise(static_cast<char*>(start) - before, before + bytes, MADV_HUGEPAGE);
}

}  // namespace twinray
