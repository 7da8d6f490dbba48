#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "base/lowercase.h"
#include "base/read_file.h"

namespace twinray::test {

/// Gives what one line of a file does wrong. The file's name is relative to src/.
using Rule = std::function<std::vector<std::string>(const std::string& file, const std::string& line)>;

struct Findings {
  size_t files_read = 0;
  std::vector<std::string> violations;  ///< Each is "FILE:LINE: what".
};

/// Applies the rule to each line of C++ and CUDA below the folder.
inline Findings check_sources(const std::filesystem::path& folder, const Rule& rule) {
  Findings findings;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string extension = lowercase_extension(entry);
    if (extension != ".h" && extension != ".cpp" && extension != ".cu" && extension != ".cuh") continue;
    ++findings.files_read;

    const std::string file = entry.path().lexically_relative(folder).generic_string();
    std::istringstream text(read_file(entry));
    std::string line;
    for (int number = 1; std::getline(text, line); ++number) {
      for (const std::string& what : rule(file, line))
        findings.violations.push_back(fmt::format("{}:{}: {}", file, number, what));
    }
  }
  return findings;
}

}  // namespace twinray::test
