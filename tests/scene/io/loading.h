#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "base/read_file.h"
#include "scene/checks.h"
#include "scene/io/load.h"
#include "scene/query/placement.h"
#include "scene/query/summary.h"
#include "support/files.h"

namespace twinray::test {

inline constexpr std::string_view one_triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

inline std::filesystem::path import_folder() { return source_folder() / "tests/scenes/import"; }

/// Returns a Mitsuba scene with this body, which starts on line 2.
inline std::string xml(std::string_view body, std::string_view version = "3.0.0") {
  return fmt::format("<scene version=\"{}\">\n{}\n</scene>\n", version, body);
}

/// Writes files into a folder of its own and loads them. Messages come without that folder's name.
class LoadingTest : public testing::Test {
 protected:
  struct Refusal {
    std::string contents, message;
  };

  LoadedScene load(const std::string& name, std::string_view contents, const LoadOptions& options = {}) const {
    LoadedScene loaded = load_scene(folder.write(name, contents), options);
    for (std::string& warning : loaded.warnings) warning = without_folder(warning);
    return loaded;
  }

  std::string error_loading(const std::string& name) const {
    return without_folder(error_from([&] { load_scene(folder.path() / name); }));
  }

  std::string error_loading(const std::string& name, std::string_view contents) const {
    folder.write(name, contents);
    return error_loading(name);
  }

  /// Expects each text to give its error. Each message is what follows the file's name.
  void expect_refusals(const std::string& name, std::initializer_list<Refusal> refusals) const {
    for (const auto& [contents, message] : refusals) EXPECT_EQ(error_loading(name, contents), name + message);
  }

  /// Copies one of the files in tests/scenes/import into the test's folder, under another name.
  void copy_sample_file(const std::string& file, const std::string& name) const {
    folder.write(name, read_file(import_folder() / file));
  }

  TemporaryFolder folder;

 private:
  std::string without_folder(std::string message) const {
    const std::string prefix = folder.path() / "";
    for (size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix)) {
      message.erase(at, prefix.size());
    }
    return message;
  }
};

inline const Mesh& mesh_of(const Scene& scene, size_t shape = 0) { return **place(scene).shapes.at(shape).mesh; }

inline const Material& material_of(const Scene& scene, size_t shape = 0) {
  return scene.material(place(scene).shapes.at(shape).material.value());
}

template <typename Kind>
const Kind& bsdf_of(const Scene& scene, size_t shape = 0) {
  return std::get<Kind>(material_of(scene, shape).bsdf_params);
}

/// Returns an attribute's values at the corners of one triangle after another.
template <typename Value>
std::vector<Value> at_corners(const Mesh& mesh, std::vector<Value> MeshData::* attribute) {
  std::vector<Value> values;
  for (const UVec3 corners : mesh.data().indices) {
    for (int i = 0; i < 3; ++i) values.push_back((mesh.data().*attribute).at(corners[i]));
  }
  return values;
}

/// Returns the unit normal of the front of a shape's first triangle, in world space.
inline DVec3 front_of(const PlacedShape& shape) {
  const DVec3 normal = (*shape.mesh)->triangle(0).area_normal();
  return glm::normalize(glm::transpose(glm::inverse(shape.world_from_shape.linear)) * normal);
}

template <typename Item>
std::string bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

/// Returns the same text as other editors and systems would save it.
inline std::vector<std::string> whitespace_variants(std::string_view text) {
  const auto replacing = [&](char letter, std::string_view replacement) {
    std::string result;
    for (const char& original : text) result += original == letter ? replacement : std::string_view(&original, 1);
    return result;
  };
  const std::string_view trimmed = text.substr(0, text.find_last_not_of('\n') + 1);
  return {"\xEF\xBB\xBF" + std::string(text), replacing('\n', "\r\n"), replacing('\n', "\r"),
          replacing('\n', " \n\n"),           replacing(' ', "\t"),    std::string(trimmed)};
}

}  // namespace twinray::test
