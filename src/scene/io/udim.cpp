#include "scene/io/udim.h"

#include <fmt/format.h>

#include "base/lowercase.h"

namespace twinray::io {

std::map<uint32_t, std::filesystem::path> find_tiles(const std::string& name, const Place& place) {
  std::map<uint32_t, std::filesystem::path> tiles;
  for (const std::string_view token : {"<udim>", "<uvtile>"}) {
    const size_t start = lowercase(name).rfind(token);
    for (uint32_t index = 0; start != std::string::npos && index < 1000; ++index) {
      const std::string label =
          token == "<udim>" ? std::to_string(1001 + index) : fmt::format("u{}_v{}", index % 10 + 1, index / 10 + 1);
      if (const auto path = place.find(std::string(name).replace(start, token.size(), label)))
        tiles[1001 + index] = *path;
    }
  }
  return tiles;
}

}  // namespace twinray::io
