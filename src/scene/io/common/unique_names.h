#pragma once

#include <string>
#include <unordered_map>

namespace twinray::io {

/// Hands out names, no two alike.
class UniqueNames {
 public:
  /// The name itself if it is free, or else with a number, as in "wall-2".
  std::string claim(const std::string& wanted) {
    size_t& claims = claims_[wanted];
    return ++claims == 1 ? wanted : claim(wanted + "-" + std::to_string(claims));
  }

 private:
  std::unordered_map<std::string, size_t> claims_;
};

}  // namespace twinray::io
