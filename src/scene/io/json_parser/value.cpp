#include "scene/io/json_parser/value.h"

#include <fmt/format.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <unordered_set>

#include "scene/common/limits.h"
#include "scene/io/common/messages.h"

namespace twinray::io::json {
namespace {

/// The limit on JSON nesting. A level of scene nodes is an object and an array, and the last node has a few levels of
/// its own.
constexpr size_t max_depth = 2 * limits::nesting + 8;

/// Builds a tree of values from RapidJSON's events. An event comes after a scalar has been read, but before a bracket
/// has.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  using Size = rapidjson::SizeType;

  TreeBuilder(const SourceFile& file, const rapidjson::MemoryStream& stream, Value& root)
      : file_(file), stream_(stream), root_(root) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): this is how RapidJSON finds a handler's functions.
  bool Null() { return add(file_.location_of(last_read(4)), nullptr); }
  bool Bool(bool value) { return add(file_.location_of(last_read(value ? 4 : 5)), value); }

  bool RawNumber(const char* /*copy*/, Size length, bool /*is_transient*/) {
    return add(file_.location_of(last_read(length)), Value::Numeral{last_read(length)});
  }

  bool String(const char* text, Size length, bool /*is_transient*/) {
    return add(opening_quote(), std::string(text, length));
  }

  bool Key(const char* text, Size length, bool /*is_transient*/) {
    open_members().push_back({std::string(text, length), opening_quote()});
    return true;
  }

  bool StartArray() { return open<Value::Array>(); }
  bool StartObject() { return open<Value::Members>(); }
  bool EndArray(Size /*count*/) { return close(); }

  bool EndObject(Size /*count*/) {
    std::unordered_set<std::string_view> keys;
    for (const Member& member : open_members()) {
      if (!keys.insert(member.key).second) member.key_location.fail(fmt::format("repeated key {}", quote(member.key)));
    }
    return close();
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  std::string_view last_read(size_t length) const { return file_.contents().substr(stream_.Tell() - length, length); }

  /// Returns the location of the opening quote of the string that has just been read.
  SourceLocation opening_quote() const {
    const std::string_view text = file_.contents();
    size_t offset = stream_.Tell() - 1;
    do {
      offset = text.rfind('"', offset - 1);
    } while (offset > 0 && text[offset - 1] == '\\');
    return {&file_, offset};
  }

  /// Returns the slot in which the next value belongs.
  Value& next_slot() {
    if (open_.empty()) return root_;
    if (auto* array = std::get_if<Value::Array>(&open_.back()->contents)) return array->emplace_back();
    return open_members().back().value;
  }

  Value::Members& open_members() { return std::get<Value::Members>(open_.back()->contents); }

  template <typename Contents>
  Value& put(const SourceLocation& location, Contents contents) {
    Value& value = next_slot();
    value.location = location;
    value.contents.emplace<Contents>(std::move(contents));
    return value;
  }

  template <typename Scalar>
  bool add(const SourceLocation& location, Scalar scalar) {
    put(location, std::move(scalar));
    return true;
  }

  template <typename Container>
  bool open() {
    const SourceLocation location{&file_, stream_.Tell()};
    if (open_.size() == max_depth) location.fail(nested_too_deeply());
    open_.push_back(&put(location, Container{}));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  const SourceFile& file_;
  const rapidjson::MemoryStream& stream_;
  Value& root_;
  /// The open arrays and objects, each inside the one before. Only the last grows, so none of them moves.
  std::vector<Value*> open_;
};

std::string_view describe(rapidjson::ParseErrorCode error) {
  switch (error) {
    case rapidjson::kParseErrorDocumentRootNotSingular: return "expected the end of the file";
    case rapidjson::kParseErrorObjectMissName: return "expected a key in double quotes";
    case rapidjson::kParseErrorObjectMissColon: return "expected ':' after the key";
    case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket: return "expected ',' or '}'";
    case rapidjson::kParseErrorArrayMissCommaOrSquareBracket: return "expected ',' or ']'";
    case rapidjson::kParseErrorStringUnicodeEscapeInvalidHex:
    case rapidjson::kParseErrorStringUnicodeSurrogateInvalid:
    case rapidjson::kParseErrorStringEscapeInvalid:
    case rapidjson::kParseErrorStringMissQuotationMark:
    case rapidjson::kParseErrorStringInvalidEncoding:
      return "a string must be UTF-8, end on the same line, and have valid escapes (a backslash is \\\\)";
    case rapidjson::kParseErrorNumberTooBig: return "the number is too large";
    case rapidjson::kParseErrorNumberMissFraction:
    case rapidjson::kParseErrorNumberMissExponent: return "expected a digit";
    default: return "expected a JSON value";
  }
}

}  // namespace

Value parse(const SourceFile& file) {
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag |
                             rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag |
                             rapidjson::kParseNanAndInfFlag | rapidjson::kParseValidateEncodingFlag;
  file.require_text();
  rapidjson::MemoryStream stream(file.contents().data(), file.contents().size());
  Value root;
  TreeBuilder builder(file, stream, root);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
  if (result.IsError()) {
    const bool is_cut_short = result.Offset() >= file.contents().size();
    SourceLocation{&file, result.Offset()}.fail(is_cut_short ? "the file is cut short" : describe(result.Code()));
  }
  return root;
}

}  // namespace twinray::io::json
