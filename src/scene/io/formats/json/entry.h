#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/field.h"
#include "scene/io/formats/json/value.h"

namespace twinray::io::json {

/// A value under the name by which errors know it. Reading it as a type that it does not have is an error.
class Entry {
 public:
  Entry(std::string_view name, const Value& value) : name_(name), value_(&value) {}
  explicit Entry(const Member& member) : Entry(member.key, member.value) {}

  std::string_view name() const { return name_; }
  const Place& place() const { return value_->place; }

  bool is_null() const { return std::holds_alternative<std::nullptr_t>(value_->contents); }
  bool is_object() const { return std::holds_alternative<Value::Members>(value_->contents); }
  bool is_list() const { return std::holds_alternative<Value::Array>(value_->contents); }
  bool is_string() const { return std::holds_alternative<std::string>(value_->contents); }

  bool as_bool() const;
  float as_float() const;
  uint32_t as_whole_number(const Range& range) const;
  const std::string& as_string() const;
  const Value::Members& members() const;

  /// A string or, for a name that is not UTF-8, a list of strings and bytes.
  std::string as_name() const;

  /// The index of the one of the names that this string is. `kind` says what they are names of.
  size_t as_choice(std::string_view kind, std::span<const std::string_view> names) const;

  /// They go by the name of the list.
  std::vector<Entry> items() const;

  /// Of a list that must have `count` of them.
  std::vector<Entry> items(size_t count, std::string_view plural_noun) const;

  template <int size>
  glm::vec<size, float> as_vector(bool may_be_one_number = false) const {
    using Vector = glm::vec<size, float>;
    if (may_be_one_number && std::holds_alternative<Value::Numeral>(value_->contents)) return Vector(as_float());
    const std::vector<Entry> components = items(size, may_be_one_number ? "numbers, or one number" : "numbers");
    Vector vector;
    for (int i = 0; i < size; ++i) vector[i] = components[i].as_float();
    return vector;
  }

  /// The same for values that differ only in their layout and comments.
  std::string canonical_text() const;

  /// The complaint follows the name, as in "must be at least 0".
  [[noreturn]] void fail(std::string_view complaint) const;

 private:
  template <typename Kind>
  const Kind& expect(std::string_view expected) const;

  [[noreturn]] void fail_expecting(std::string_view expected) const;

  std::string_view name_;
  const Value* value_;
  bool is_item_ = false;
};

/// Hands out an object's members by key. The keys that were asked for are the valid ones: no other list of them exists.
class Object {
 public:
  explicit Object(const Entry& entry) : entry_(entry), members_(entry.members()) {}

  const Place& place() const { return entry_.place(); }

  /// Empty if the member is absent or has been taken before.
  std::optional<Entry> take(std::string_view key);
  Entry require(std::string_view key);

  /// Looks without taking.
  std::optional<Entry> peek(std::string_view key) const;

  /// Blames the field's value, or the whole object if it left the field at its default.
  [[noreturn]] void fail(const FieldProblem& problem) const;

  /// Fails if there is a member that nobody has asked for.
  void finish() const;

 private:
  bool is_known(std::string_view key) const;

  Entry entry_;
  const Value::Members& members_;
  std::vector<std::string_view> known_keys_;
};

}  // namespace twinray::io::json
