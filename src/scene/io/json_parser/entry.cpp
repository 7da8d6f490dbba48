#include "scene/io/json_parser/entry.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>

#include "base/in_quotes.h"
#include "base/overloaded.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parse_number.h"

namespace twinray::io::json {
namespace {

std::string describe(const Value& value) {
  return std::visit(Overloaded{[](std::nullptr_t) -> std::string { return "null"; },
                               [](bool truth) -> std::string { return truth ? "true" : "false"; },
                               [](const Value::Numeral& numeral) { return std::string(numeral.text); },
                               [](const std::string& text) { return "the string " + quote(text); },
                               [](const Value::Array& array) { return fmt::format("a list of {}", array.size()); },
                               [](const Value::Members&) -> std::string { return "an object"; }},
                    value.contents);
}

}  // namespace

template <typename Kind>
const Kind& Entry::expect(std::string_view expected) const {
  const auto* contents = std::get_if<Kind>(&value_->contents);
  if (contents == nullptr) fail_expecting(expected);
  return *contents;
}

bool Entry::as_bool() const { return expect<bool>("true or false"); }
const std::string& Entry::as_string() const { return expect<std::string>("a string"); }
const Value::Members& Entry::members() const { return expect<Value::Members>("an object"); }

float Entry::as_float() const {
  const auto number = parse_number<float>(expect<Value::Numeral>("a number").text);
  if (!number) fail_expecting("a number that a float can hold");
  return *number;
}

uint32_t Entry::as_whole_number(const Range& range) const {
  const Range representable{max(range.lowest, 0.0), min<double>(range.highest, std::numeric_limits<uint32_t>::max())};
  const auto number = parse_number<double>(expect<Value::Numeral>("a whole number").text);
  if (!number || *number != floor(*number) || !representable.contains(*number)) {
    fail_expecting("a whole number " + representable.describe());
  }
  return static_cast<uint32_t>(*number);
}

std::string Entry::as_name() const {
  if (!std::holds_alternative<Value::Array>(value_->contents)) return as_string();
  std::string name;
  for (const Entry& piece : items()) {
    name += piece.is_string() ? piece.as_string() : std::string(1, static_cast<char>(piece.as_whole_number({0, 255})));
  }
  return name;
}

size_t Entry::as_choice(std::string_view kind, std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, as_string());
  if (found == names.end()) location().fail(unknown_name(kind, as_string(), names));
  return found - names.begin();
}

std::vector<Entry> Entry::items() const {
  const auto& array = expect<Value::Array>("a list");
  std::vector<Entry> entries;
  entries.reserve(array.size());
  for (const Value& item : array) entries.emplace_back(name_, item).is_item_ = true;
  return entries;
}

std::vector<Entry> Entry::items(size_t count, std::string_view plural_noun) const {
  const auto* array = std::get_if<Value::Array>(&value_->contents);
  if (array == nullptr || array->size() != count) fail_expecting(fmt::format("a list of {} {}", count, plural_noun));
  return items();
}

glm::mat4 Entry::as_matrix() const {
  const std::vector<Entry> rows = items(4, "rows");
  glm::mat4 transposed;
  for (int row = 0; row < 4; ++row) transposed[row] = rows[row].as_vector<4>();
  return glm::transpose(transposed);
}

void Entry::fail(std::string_view complaint) const {
  location().fail(fmt::format("{}{} {}", is_item_ ? "this item of " : "", quote(name_), complaint));
}

void Entry::fail_expecting(std::string_view expected) const {
  fail(fmt::format("must be {}, but is {}", expected, describe(*value_)));
}

std::string Entry::canonical_text() const {
  std::string text;
  std::visit(Overloaded{[&](std::nullptr_t) { text = "null"; }, [&](bool flag) { text = flag ? "true" : "false"; },
                        [&](Value::Numeral numeral) { text = numeral.text; },
                        [&](const std::string& string) { text = in_quotes(string); },
                        [&](const Value::Array& array) {
                          for (const Value& item : array) text += "(" + Entry(name_, item).canonical_text() + ")";
                        },
                        [&](const Value::Members& all) {
                          for (const Member& member : all)
                            text += in_quotes(member.key) + "(" + Entry(member).canonical_text() + ")";
                        }},
             value_->contents);
  return text;
}

std::optional<Entry> Object::take(std::string_view key) {
  if (is_known(key)) return std::nullopt;
  known_keys_.push_back(key);
  return peek(key);
}

Entry Object::require(std::string_view key) {
  if (const auto entry = take(key)) return *entry;
  const std::span<const std::string_view> wanted(&key, 1);
  for (const Member& member : members_) {
    if (!is_known(member.key) && nearest_name(member.key, wanted)) {
      member.key_location.fail(unknown_name("key", member.key, wanted));
    }
  }
  entry_.fail(fmt::format("needs the key \"{}\"", key));
}

std::optional<Entry> Object::peek(std::string_view key) const {
  const auto found = std::ranges::find(members_, key, &Member::key);
  return found == members_.end() ? std::nullopt : std::optional(Entry(*found));
}

void Object::fail(const FieldProblem& problem) const {
  const auto entry = peek(problem.field);
  (entry ? entry->location() : location()).fail(problem.describe());
}

void Object::finish() const {
  for (const Member& member : members_) {
    if (!is_known(member.key)) member.key_location.fail(unknown_name("key", member.key, known_keys_));
  }
}

bool Object::is_known(std::string_view key) const { return std::ranges::find(known_keys_, key) != known_keys_.end(); }

}  // namespace twinray::io::json
