#pragma once

#include <glm/mat4x4.hpp>

#include <optional>
#include <span>
#include <vector>

#include "base/field.h"
#include "scene/io/json_parser/value.h"

namespace twinray::io::json {

/// A JSON value, with the name by which errors refer to it. Reading it as a type that it does not have is an error.
class Entry {
 public:
  Entry(std::string_view name, const Value& value) : name_(name), value_(&value) {}
  explicit Entry(const Member& member) : Entry(member.key, member.value) {}

  std::string_view name() const { return name_; }
  const SourceLocation& location() const { return value_->location; }

  bool is_null() const { return std::holds_alternative<std::nullptr_t>(value_->contents); }
  bool is_object() const { return std::holds_alternative<Value::Members>(value_->contents); }
  bool is_list() const { return std::holds_alternative<Value::Array>(value_->contents); }
  bool is_string() const { return std::holds_alternative<std::string>(value_->contents); }

  bool as_bool() const;
  float as_float() const;
  uint32_t as_whole_number(const Range& range) const;
  const std::string& as_string() const;
  const Value::Members& members() const;

  /// Reads a name, which is a string or, if it is not UTF-8, a list of strings and bytes.
  std::string as_name() const;

  /// Returns the index of this string among the names. `kind` tells an error what they are names of.
  size_t as_choice(std::string_view kind, std::span<const std::string_view> names) const;

  /// Returns a list's items, which errors refer to by the name of the list.
  std::vector<Entry> items() const;

  /// Returns the items of a list that must have exactly `count` of them.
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

  /// Reads a 4x4 matrix, which is a list of rows.
  glm::mat4 as_matrix() const;

  /// Returns text that is equal for values that differ only in their layout and comments.
  std::string canonical_text() const;

  /// Throws InputError. The message is the entry's name followed by the complaint, such as "must be at least 0".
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

  const SourceLocation& location() const { return entry_.location(); }

  /// Returns a member and marks its key as valid. Returns nothing if the member is absent or has been taken before.
  std::optional<Entry> take(std::string_view key);
  Entry require(std::string_view key);

  /// Returns a member without marking its key as valid.
  std::optional<Entry> peek(std::string_view key) const;

  /// Fails at the field's value, or at the whole object if that left the field at its default.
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
