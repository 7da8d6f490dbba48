#pragma once

#include <functional>

#include <map>
#include <span>
#include "scene/io/json_parser/entry.h"

namespace twinray::io::gltf {

/// A JSON object of a glTF file. It may be absent, and then every property has its fallback value. Unlike in
/// scene.json, unknown keys are no error.
class Item {
 public:
  /// Animated values, by the offset of their object in the file and their key.
  using Overrides = std::map<std::pair<size_t, std::string>, std::vector<float>>;

  Item() = default;
  explicit Item(const json::Entry& entry) : entry_(entry) { entry.members(); }

  explicit operator bool() const { return entry_.has_value(); }

  // These three may be called only if the object is present.
  const SourceLocation& location() const { return entry_.value().location(); }
  const json::Entry& entry() const { return entry_.value(); }
  json::Entry require(std::string_view key) const { return json::Object(entry_.value()).require(key); }

  std::optional<json::Entry> find(std::string_view key) const {
    return entry_ ? json::Object(*entry_).peek(key) : std::nullopt;
  }

  Item operator[](std::string_view key) const {
    const auto entry = find(key);
    return entry ? Item(*entry).with(overrides_) : Item();
  }

  bool is_animated() const { return overrides_ != nullptr; }

  /// Returns a view of the object, and of those in it, in which flag(), number() and vector() give the overrides.
  Item with(const Overrides* overrides) const {
    Item view = *this;
    view.overrides_ = overrides;
    return view;
  }

  Item extension(std::string_view name) const { return (*this)["extensions"][name]; }

  std::vector<json::Entry> list(std::string_view key) const {
    const auto entry = find(key);
    return entry ? entry->items() : std::vector<json::Entry>();
  }

  std::vector<Item> items(std::string_view key) const {
    const std::vector<json::Entry> entries = list(key);
    return {entries.begin(), entries.end()};
  }

  bool flag(std::string_view key, bool fallback = false) const {
    const std::span<const float> value = override_of(key, 1);
    return value.empty() ? read(key, fallback, &json::Entry::as_bool) : value[0] != 0;
  }
  std::string text(std::string_view key, const std::string& fallback = {}) const {
    return read(key, fallback, &json::Entry::as_string);
  }

  uint32_t whole(std::string_view key, uint32_t fallback = 0, const Range& range = {}) const {
    return read(key, fallback, [&](const json::Entry& entry) { return entry.as_whole_number(range); });
  }

  float number(std::string_view key, float fallback) const {
    const std::span<const float> value = override_of(key, 1);
    return value.empty() ? read(key, fallback, finite_number) : value[0];
  }

  template <int size>
  glm::vec<size, float> vector(std::string_view key, glm::vec<size, float> fallback) const {
    if (const std::span<const float> value = override_of(key, size); !value.empty()) {
      std::ranges::copy(value, &fallback.x);
    } else if (const auto entry = find(key)) {
      const std::vector<json::Entry> components = entry->items(size, "numbers");
      for (int i = 0; i < size; ++i) fallback[i] = finite_number(components[i]);
    }
    return fallback;
  }

  static float finite_number(const json::Entry& entry) {
    const float value = entry.as_float();
    if (!is_finite(value)) entry.fail("must be a finite number");
    return value;
  }

 private:
  template <typename Value>
  Value read(std::string_view key, const Value& fallback, auto convert) const {
    const auto entry = find(key);
    return entry ? std::invoke(convert, *entry) : fallback;
  }

  std::span<const float> override_of(std::string_view key, size_t size) const {
    if (overrides_ == nullptr || !entry_) return {};
    const auto found = overrides_->find({location().offset, std::string(key)});
    if (found == overrides_->end()) return {};
    if (found->second.size() != size || !std::ranges::all_of(found->second, [](float each) { return is_finite(each); }))
      location().fail("the animation of \"" + std::string(key) + "\" must give " + std::to_string(size) +
                      " finite numbers");
    return found->second;
  }

  std::optional<json::Entry> entry_;
  const Overrides* overrides_ = nullptr;
};

/// One of a file's lists, such as "accessors".
class Table {
 public:
  Table() = default;
  Table(const Item& holder, std::string_view key, std::string_view noun) : items_(holder.items(key)), noun_(noun) {}

  size_t size() const { return items_.size(); }
  const Item& operator[](size_t index) const { return items_[index]; }
  const Item& operator[](const json::Entry& reference) const { return items_[index_of(reference)]; }

  /// Returns the index that a reference holds, and fails if it is out of range.
  uint32_t index_of(const json::Entry& reference) const;

  /// Finds an item by its name or, failing that, by its index. Throws InputError if there is no such item.
  uint32_t index_of(const std::string& choice) const;

  bool offers(const std::string& choice) const;

  /// Returns each item's name, or its index if it has none.
  std::vector<std::string> labels() const;

 private:
  std::vector<Item> items_;
  std::string_view noun_;
};

}  // namespace twinray::io::gltf
