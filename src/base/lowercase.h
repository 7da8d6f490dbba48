#pragma once

#include <filesystem>
#include <locale>
#include <string>

namespace twinray {

/// Of the letters A to Z alone, in every locale.
inline std::string lowercase(std::string text) {
  for (char& letter : text) letter = std::tolower(letter, std::locale::classic());
  return text;
}

/// With its dot.
inline std::string lowercase_extension(const std::filesystem::path& path) { return lowercase(path.extension()); }

}  // namespace twinray
