#pragma once

#include <filesystem>
#include <locale>
#include <string>

namespace twinray {

/// Converts the letters A to Z, and no others, to lower case, whatever the locale.
inline std::string lowercase(std::string text) {
  for (char& letter : text) letter = std::tolower(letter, std::locale::classic());
  return text;
}

/// Returns the path's extension in lower case, including its dot.
inline std::string lowercase_extension(const std::filesystem::path& path) { return lowercase(path.extension()); }

}  // namespace twinray
