#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "scene/io/formats/json/text.h"

namespace twinray::assimp {

using io::json::ObjectText;

/// Returns a number as JSON. One that is not finite becomes 0.
std::string number(double value);

template <typename... Numbers>
std::string numbers(Numbers... values) {
  return io::json::list_text(std::vector{number(static_cast<double>(values))...});
}

/// Returns any bytes as a JSON string.
std::string text_of(std::string_view bytes);

/// Returns an object with these members.
ObjectText object(std::initializer_list<std::pair<std::string_view, std::string>> members);

/// Returns the "extensions" of an object that has TWINRAY_scene.
std::string own_extension(const ObjectText& contents);

/// Collects the parts of a GLB file. Each function that adds one returns its index as JSON.
class Glb {
 public:
  /// Appends to a list such as "meshes".
  std::string add(const std::string& table, const ObjectText& item);
  size_t count(const std::string& table) { return tables_[table].size(); }

  std::string add_view(std::string_view bytes);
  std::string add_floats(std::span<const float> values, uint32_t width);
  std::string add_indices(std::span<const uint32_t> values, uint32_t width = 1);

  void warn(std::string_view text) { warnings_.insert(text_of(text)); }

  std::string bytes() const;

 private:
  std::string add_accessor(std::span<const std::byte> bytes, uint32_t component_type, uint32_t width);

  std::map<std::string, std::vector<std::string>> tables_;
  std::set<std::string> warnings_;
  std::string binary_;
};

}  // namespace twinray::assimp
