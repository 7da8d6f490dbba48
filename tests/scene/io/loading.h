#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "scene/checks.h"
#include "scene/io/load.h"
#include "scene/placement.h"
#include "scene/summary.h"
#include "support/files.h"

namespace twinray::test {

inline constexpr std::string_view one_triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// Writes files into a folder of its own and loads them. Messages come without that folder's name.
class LoadingTest : public testing::Test {
 protected:
  struct Refusal {
    std::string contents, message;
  };

  LoadedScene load(const std::string& name, std::string_view contents) const {
    LoadedScene loaded = load_scene(folder.write(name, contents));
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

  /// Each message is what follows the file's name.
  void expect_refusals(const std::string& name, std::initializer_list<Refusal> refusals) const {
    for (const auto& [contents, message] : refusals) EXPECT_EQ(error_loading(name, contents), name + message);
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

inline std::string repeated(std::string_view text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

/// The same text as other editors and systems would save it.
inline std::vector<std::string> as_people_save(std::string_view text) {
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
