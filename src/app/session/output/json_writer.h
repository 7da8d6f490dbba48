#pragma once

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/math/affine.h"

namespace twinray {

/// Builds one JSON object. It is valid whatever the values: bytes that are not UTF-8 become U+FFFD, and numbers that
/// are not finite become null.
class JsonWriter {
 public:
  JsonWriter();

  template <typename Value>
  void member(const char* key, const Value& value) {
    writer_.Key(key);
    write(value);
  }

  /// Adds a nested object, whose members are those that `add_members` adds.
  void object(const char* key, std::invocable auto add_members) {
    writer_.Key(key);
    writer_.StartObject();
    add_members();
    writer_.EndObject();
  }

  /// Adds a list with an object for each item, whose members are those that add_members(item) adds.
  void objects(const char* key, const auto& items, auto add_members) {
    writer_.Key(key);
    writer_.StartArray();
    for (const auto& item : items) {
      writer_.StartObject();
      add_members(item);
      writer_.EndObject();
    }
    writer_.EndArray();
  }

  /// Closes the object and gives its text, which ends in a line break.
  std::string finish();

  /// As finish(), but all of the text is on one line.
  std::string finish_as_line();

 private:
  void write(std::string_view text);
  void write(double number);
  void write(float number);
  void write(Vec2 vector) { write(std::vector{vector.x, vector.y}); }
  void write(Vec3 vector);
  void write(const glm::dmat4& matrix);  ///< As a list of rows.
  void write(std::same_as<bool> auto truth) { writer_.Bool(truth); }
  void write(uint64_t count) { writer_.Uint64(count); }
  void write(uint32_t count) { writer_.Uint(count); }
  void write(int32_t number) { writer_.Int(number); }

  template <typename Item>
  void write(const std::vector<Item>& items) {
    writer_.StartArray();
    for (const Item& item : items) write(item);
    writer_.EndArray();
  }

  template <typename Value>
  void write(const std::optional<Value>& value) {
    value ? write(*value) : static_cast<void>(writer_.Null());
  }

  rapidjson::StringBuffer buffer_;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> writer_{buffer_};
};

}  // namespace twinray
