#pragma once

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace twinray::test {

/// A parsed JSON value. Asking for a missing member, or for the wrong type, throws and so fails the test.
///
/// It is built on RapidJSON's SAX reader, because the document.h of RapidJSON 1.1 does not compile with recent Clang
/// or GCC.
class Json {
 public:
  /// Accepts only standard JSON in valid UTF-8: no comments, trailing commas or NaN.
  static Json parse(std::string_view text);

  Json operator[](const std::string& key) const {
    const auto found = std::ranges::find(keys_, key);
    require(found != keys_.end(), "an object with the key " + key);
    return items_[found - keys_.begin()];
  }

  Json operator[](size_t index) const {
    require(kind_ == Kind::array && index < items_.size(), "an array with an element " + std::to_string(index));
    return items_[index];
  }

  /// Follows a JSON pointer such as "/paths/0/radiance". The escapes ~0 and ~1 are not supported.
  Json at_pointer(const std::string& pointer) const {
    Json value = *this;
    std::istringstream steps(pointer);
    steps.ignore();  // The leading slash.
    for (std::string step; std::getline(steps, step, '/');)
      value = value.kind_ == Kind::array ? value[std::stoul(step)] : value[step];
    return value;
  }

  double number() const {
    require(kind_ == Kind::number, "a number");
    return std::stod(text_);
  }

  std::string string() const {
    require(kind_ == Kind::string, "a string");
    return text_;
  }

  /// The number of an array's elements or of an object's members.
  size_t size() const {
    require(kind_ == Kind::array || kind_ == Kind::object, "an array or an object");
    return items_.size();
  }

  /// An object's keys, in the order of the text.
  std::vector<std::string> keys() const {
    require(kind_ == Kind::object, "an object");
    return keys_;
  }

  /// The value as JSON with no white space. Numbers are spelled as they were in the text.
  std::string dump() const {
    if (kind_ == Kind::string) return quote(text_);
    if (kind_ != Kind::array && kind_ != Kind::object) return text_;
    std::string text(1, kind_ == Kind::array ? '[' : '{');
    for (size_t index = 0; index < items_.size(); ++index) {
      if (index > 0) text += ',';
      if (kind_ == Kind::object) text += quote(keys_[index]) + ':';
      text += items_[index].dump();
    }
    return text + (kind_ == Kind::array ? ']' : '}');
  }

  /// Numbers are compared by value. The order of an object's members matters.
  bool operator==(const Json& other) const {
    if (kind_ != other.kind_) return false;
    if (kind_ == Kind::number) return number() == other.number();
    return text_ == other.text_ && keys_ == other.keys_ && items_ == other.items_;
  }

  friend std::ostream& operator<<(std::ostream& stream, const Json& json) { return stream << json.dump(); }

 private:
  /// A keyword is null, true or false.
  enum class Kind : uint8_t { keyword, number, string, array, object };
  class Builder;

  explicit Json(Kind kind, std::string text = {}) : kind_(kind), text_(std::move(text)) {}

  static std::string quote(const std::string& text) {
    rapidjson::StringBuffer buffer;
    rapidjson::Writer(buffer).String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
    return buffer.GetString();
  }

  void require(bool condition, const std::string& expected) const {
    if (!condition) throw std::runtime_error("expected " + expected + ", but the JSON is " + dump());
  }

  Kind kind_;
  std::string text_;               ///< A keyword's or a number's spelling, or a string's contents.
  std::vector<std::string> keys_;  ///< An object's keys, one for each item.
  std::vector<Json> items_;        ///< An array's elements, or an object's values.
};

/// Receives the reader's events and builds the tree.
class Json::Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  using Size = rapidjson::SizeType;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): RapidJSON's handlers override statically.
  bool Null() { return add(Json(Kind::keyword, "null")); }
  bool Bool(bool value) { return add(Json(Kind::keyword, value ? "true" : "false")); }
  bool RawNumber(const char* text, Size size, bool /*copy*/) { return add(Json(Kind::number, {text, size})); }
  bool String(const char* text, Size size, bool /*copy*/) { return add(Json(Kind::string, {text, size})); }
  bool StartArray() { return open(Kind::array); }
  bool EndArray(Size /*count*/) { return close(); }
  bool StartObject() { return open(Kind::object); }
  bool EndObject(Size /*count*/) { return close(); }

  bool Key(const char* text, Size size, bool /*copy*/) {
    open_.back().keys_.emplace_back(text, size);
    return true;
  }

  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  Json root() const { return open_.front()[0]; }

 private:
  bool add(Json value) {
    open_.back().items_.push_back(std::move(value));
    return true;
  }

  bool open(Kind kind) {
    open_.push_back(Json(kind));
    return true;
  }

  bool close() {
    Json finished = std::move(open_.back());
    open_.pop_back();
    return add(std::move(finished));
  }

  /// The arrays and objects that are being read, outermost first. The first only holds the root.
  std::vector<Json> open_{Json(Kind::array)};
};

inline Json Json::parse(std::string_view text) {
  constexpr unsigned flags = rapidjson::kParseValidateEncodingFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::MemoryStream stream(text.data(), text.size());
  Builder builder;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
  if (result.IsError()) {
    throw std::runtime_error("invalid JSON at byte " + std::to_string(result.Offset()) + ": " +
                             rapidjson::GetParseError_En(result.Code()));
  }
  return builder.root();
}

}  // namespace twinray::test
