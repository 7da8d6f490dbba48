#include "scene/io/formats/json/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>

#include "scene/io/common/utf8.h"

namespace twinray::io::json {
namespace {

/// The length of a line in Layout::filled, not counting its indentation.
constexpr size_t filled_line_length = 100;

std::vector<std::string> fill_lines(std::span<const std::string> parts) {
  std::vector<std::string> lines;
  for (const std::string& part : parts) {
    if (lines.empty() || lines.back().size() + part.size() > filled_line_length) {
      lines.push_back(part);
    } else {
      lines.back().append(", ").append(part);
    }
  }
  return lines;
}

/// Returns the text that goes between a pair of brackets.
std::string lay_out(std::span<const std::string> parts, Layout layout) {
  if (layout == Layout::filled) {
    const std::vector<std::string> lines = fill_lines(parts);
    return lay_out(lines, lines.size() > 1 ? Layout::stacked : Layout::joined);
  }
  if (layout == Layout::joined || parts.empty()) return fmt::to_string(fmt::join(parts, ", "));

  std::string indented;
  for (const char letter : fmt::format("\n{}", fmt::join(parts, ",\n"))) {
    indented += letter;
    if (letter == '\n') indented += "  ";
  }
  return indented + '\n';
}

}  // namespace

std::string string_text(std::string_view text) {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer(buffer).String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
  return buffer.GetString();
}

std::string name_text(std::string_view name) {
  if (valid_utf8_prefix(name) == name) return string_text(name);
  std::vector<std::string> pieces;
  while (!name.empty()) {
    const std::string_view valid = valid_utf8_prefix(name);
    pieces.push_back(valid.empty() ? fmt::to_string(static_cast<uint8_t>(name.front())) : string_text(valid));
    name.remove_prefix(valid.empty() ? 1 : valid.size());
  }
  return list_text(pieces);
}

std::string list_text(std::span<const std::string> items, Layout layout) { return '[' + lay_out(items, layout) + ']'; }

void ObjectText::add(std::string_view key, std::string_view value_text) {
  members_.push_back(fmt::format("{}: {}", string_text(key), value_text));
}

void ObjectText::add(std::string_view key, const ObjectText& object, Layout layout) {
  if (!object.members_.empty()) add(key, object.text(layout));
}

bool ObjectText::has(std::string_view key) const {
  const std::string start = string_text(key) + ":";
  return std::ranges::any_of(members_, [&](const std::string& member) { return member.starts_with(start); });
}

std::string ObjectText::text(Layout layout) const { return '{' + lay_out(members_, layout) + '}'; }

}  // namespace twinray::io::json
