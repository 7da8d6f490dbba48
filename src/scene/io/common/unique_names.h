#pragma once

#include <string>
#include <unordered_map>

namespace twinray::io {

/// Makes names unique by numbering the repeats.
class UniqueNames {
 public:
  /// Returns the name itself if it is free, or else the name with a number, as in "wall-2".
  std::string claim(const std::string& wanted) {
    size_t& claims = claims_[wanted];
    return ++claims == 1 ? wanted : claim(wanted + "-" + std::to_string(claims));
  }

 private:
  std::unordered_map<std::string, size_t> claims_;
};

}  // namespace twinray::io
