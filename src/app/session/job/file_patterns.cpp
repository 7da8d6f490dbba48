#include "app/session/job/file_patterns.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "app/session/output/paths.h"
#include "base/error.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

/// Puts the frame's number in place of %04d, %d or ####. None of "take#2", "take#" and "50%done" is a pattern, but
/// "take.#.exr" is.
std::string with_frame_number(std::string name, uint32_t frame) {
  static const std::regex placeholder(R"(%(0[0-9]{1,2})d|%([1-9]?)d(?![A-Za-z])|##+|([._])#(?=\.))");
  std::string result;
  for (std::smatch match; std::regex_search(name, match, placeholder); name = match.suffix()) {
    const bool is_printf = match.str().starts_with('%');
    const auto digits = is_printf ? std::stol("0" + match.str(1) + match.str(2)) : match.length() - match.length(3);
    result += fmt::format("{}{}{:0{}}", match.prefix().str(), match.str(3), frame, std::max(digits, 1L));
  }
  return result + name;
}

/// Numbers every part of a path, except for folders that already exist under the name as it is spelt.
fs::path with_frame_numbers(const fs::path& pattern, uint32_t frame) {
  fs::path path;
  for (const fs::path& part : pattern) {
    std::error_code ignored;
    path /= is_directory(path / part, ignored) ? part : fs::path(with_frame_number(part, frame));
  }
  return path;
}

}  // namespace

std::string sanitize_file_name(std::string name) {
  const auto is_unfit = [](unsigned char letter) {
    return letter < ' ' || std::string_view("/\\:*?\"<>|{}").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  std::ranges::replace_if(name, is_unfit, '_');
  if (name.starts_with('.')) name.front() = '_';
  return name;
}

fs::path filled_pattern(const fs::path& pattern, const FileLabels& labels) {
  const bool may_be_numbered = labels.frame && !has_placeholder(pattern, "{frame}");
  fs::path path = may_be_numbered ? with_frame_numbers(pattern, *labels.frame) : pattern;
  const bool is_numbered = path != pattern;

  const auto fill = [&](std::string_view placeholder, const std::optional<std::string>& text, bool is_needed) {
    if (!text && has_placeholder(path, placeholder))
      throw InputError(fmt::format("{}: no flag gives {} a value", pattern.string(), placeholder));
    if (is_needed && !has_placeholder(path, placeholder))
      path.replace_extension(fmt::format(".{}{}", placeholder, path.extension().string()));
    if (text) path = filled_in(path, placeholder, *text);
  };
  fill("{variant}", labels.variant, labels.needs_variant);
  fill("{camera}", labels.camera, labels.needs_camera);
  fill("{frame}", labels.frame ? std::optional(fmt::format("{:04}", *labels.frame)) : std::nullopt,
       labels.needs_frame && !is_numbered);
  return path;
}

fs::path expand_pattern(const fs::path& pattern, const FileLabels& labels) {
  fs::path path = filled_pattern(pattern, labels);
  const bool is_pattern = has_placeholder(pattern, "{frame}") || has_placeholder(pattern, "{camera}") ||
                          has_placeholder(pattern, "{variant}") ||
                          (labels.frame && with_frame_numbers(pattern, *labels.frame) != pattern);
  if (is_pattern && !has_placeholder(path.parent_path(), "{pass}")) make_folder(path);
  return path;
}

}  // namespace twinray
