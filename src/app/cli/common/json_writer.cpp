#include "app/cli/common/json_writer.h"

#include <fmt/format.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

namespace twinray::cli {
namespace {

/// File names, and so the warnings that quote them, may hold any bytes.
std::string to_valid_utf8(std::string_view bytes) {
  constexpr std::string_view replacement_character = "\xef\xbf\xbd";
  std::string text;
  while (!bytes.empty()) {
    rapidjson::MemoryStream stream(bytes.data(), bytes.size());
    unsigned code_point = 0;
    const bool is_valid = rapidjson::UTF8<>::Decode(stream, &code_point);
    text += is_valid ? bytes.substr(0, stream.Tell()) : replacement_character;
    bytes.remove_prefix(is_valid ? stream.Tell() : 1);
  }
  return text;
}

}  // namespace

JsonWriter::JsonWriter() {
  writer_.SetIndent(' ', 2);
  writer_.SetFormatOptions(rapidjson::kFormatSingleLineArray);
  writer_.StartObject();
}

std::string JsonWriter::finish() {
  writer_.EndObject();
  return fmt::format("{}\n", buffer_.GetString());
}

void JsonWriter::write(std::string_view text) {
  const std::string valid = to_valid_utf8(text);
  writer_.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
}

void JsonWriter::write(double number) { is_finite(number) ? writer_.Double(number) : writer_.Null(); }

void JsonWriter::write(float number) {
  // As a double, 0.1f would be written as 0.10000000149011612.
  const std::string digits = is_finite(number) ? fmt::to_string(number) : "null";
  writer_.RawValue(digits.data(), digits.size(), rapidjson::kNumberType);
}

void JsonWriter::write(Vec3 vector) { write(std::vector{vector.x, vector.y, vector.z}); }

}  // namespace twinray::cli
