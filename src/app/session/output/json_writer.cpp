#include "app/session/output/json_writer.h"

#include <fmt/format.h>

#include "scene/io/common/utf8.h"

namespace twinray {

JsonWriter::JsonWriter() {
  writer_.SetIndent(' ', 2);
  writer_.SetFormatOptions(rapidjson::kFormatSingleLineArray);
  writer_.StartObject();
}

std::string JsonWriter::finish_as_line() {
  // Line breaks within strings are escaped, so all that are left are layout.
  const std::string text = finish();
  std::string line;
  for (size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
    start = text.find_first_not_of(' ', start);
    line.append(text, start, text.find('\n', start) - start);
    if (line.ends_with(',')) line += ' ';
  }
  return line + '\n';
}

std::string JsonWriter::finish() {
  writer_.EndObject();
  return fmt::format("{}\n", buffer_.GetString());
}

void JsonWriter::write(std::string_view text) {
  const std::string valid = io::to_valid_utf8(text);  // File names, and so warnings, may hold any bytes.
  writer_.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
}

void JsonWriter::write(double number) { is_finite(number) ? writer_.Double(number) : writer_.Null(); }

void JsonWriter::write(float number) {
  // As a double, 0.1f would be written as 0.10000000149011612.
  const std::string digits = is_finite(number) ? fmt::to_string(number) : "null";
  writer_.RawValue(digits.data(), digits.size(), rapidjson::kNumberType);
}

void JsonWriter::write(Vec3 vector) { write(std::vector{vector.x, vector.y, vector.z}); }

void JsonWriter::write(const glm::dmat4& matrix) {
  writer_.StartArray();
  for (int row = 0; row < 4; ++row) write(std::vector{matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]});
  writer_.EndArray();
}

}  // namespace twinray
