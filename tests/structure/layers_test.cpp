#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "structure/sources.h"
#include "support/files.h"

namespace twinray {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Layer {
  std::string_view folder;
  std::vector<std::string_view> may_include;  ///< Besides itself.
};

/// A file belongs to the first of these that holds it. Within a layer, folders must not include each other in a circle.
const std::vector<Layer> layers{
    {"base/math/", {}},
    {"base/", {}},
    {"scene/io/", {"base/", "scene/"}},
    {"scene/", {"base/"}},
    {"render/kernel/", {"base/math/"}},
    {"render/", {"base/", "scene/", "embedded/"}},
    {"cuda/", {"base/", "scene/", "render/"}},
    {"app/library/include/", {}},
    {"app/python/", {}},
    {"app/vdb/", {"base/resource_limits.h", "scene/io/formats/voxels/block_stream.h"}},
    {"app/assimp/", {"base/", "scene/"}},
    {"app/session/", {"base/", "scene/", "render/", "cuda/", "embedded/"}},
    {"app/library/", {"base/", "scene/", "render/", "cuda/", "app/session/"}},
    {"app/flags/", {"base/", "scene/", "app/session/"}},
    {"app/cli/", {"base/", "scene/", "render/", "cuda/", "embedded/", "app/session/", "app/flags/"}},
    {"app/mpi/", {"base/", "scene/", "render/", "app/session/", "app/flags/"}},
    {"app/viewer/", {"base/", "scene/", "render/", "cuda/", "embedded/", "app/session/", "app/flags/"}},
};

/// The folders of the path tracer. Each may include only those before it.
constexpr std::array<std::string_view, 14> kernel_folders{"sampling", "data",    "cameras",    "shapes", "textures",
                                                          "bsdf",     "accel",   "lights",     "media",  "guiding",
                                                          "film",     "denoise", "integrator", "aovs"};

constexpr size_t most_modules = 20;

const Layer* layer_of(std::string_view file) {
  const auto layer = std::ranges::find_if(layers, [&](const Layer& each) { return file.starts_with(each.folder); });
  return layer == layers.end() ? nullptr : &*layer;
}

std::string folder_of(const std::string& file) { return std::filesystem::path(file).parent_path().generic_string(); }

/// Past the end for a folder that is not listed.
auto place_in_kernel(const std::string& file) {
  return std::ranges::find(kernel_folders, std::filesystem::path(file).parent_path().filename().string());
}

/// The project's header that the line includes, if it includes one.
std::optional<std::string> included_header(std::string line) {
  std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
  constexpr std::string_view directive = "#include";
  if (!line.starts_with(directive)) return std::nullopt;
  const size_t start = directive.size() + 1;
  const std::filesystem::path header = line.substr(start, line.find_first_of("\">", start) - start);

  // Angle brackets do not hide one of ours; <cuda/atomic> and the like are NVIDIA's, and have no extension.
  const bool is_ours =
      line[directive.size()] == '"' || (layer_of(header.string()) != nullptr && header.has_extension());
  return is_ours ? std::optional(header.lexically_normal().string()) : std::nullopt;
}

std::vector<std::string> keeps_to_layers(const std::string& file, const std::string& line) {
  const std::optional<std::string> header = included_header(line);
  if (!header) return {};
  const Layer* layer = layer_of(file);
  if (layer == nullptr) return {"is in no layer"};
  const auto holds_header = [&](std::string_view folder) { return header->starts_with(folder); };
  bool is_allowed = holds_header(layer->folder) || std::ranges::any_of(layer->may_include, holds_header);
  if (layer->folder == "scene/" && holds_header("scene/io/")) is_allowed = false;
  if (layer->folder == "render/kernel/" && holds_header(layer->folder)) {
    if (place_in_kernel(file) == kernel_folders.end()) return {"is in no folder of the kernel"};
    is_allowed = place_in_kernel(*header) <= place_in_kernel(file);
  }
  if (is_allowed) return {};
  return {"may not include " + *header};
}

/// The folders below `root` from which includes lead back to the folder itself.
std::vector<std::string> folders_in_circles(const std::filesystem::path& root) {
  std::map<std::string, std::set<std::string>> includes;
  test::check_sources(root, [&](const std::string& file, const std::string& line) {
    if (const auto header = included_header(line); header && folder_of(*header) != folder_of(file))
      includes[folder_of(file)].insert(folder_of(*header));
    return std::vector<std::string>();
  });

  std::vector<std::string> found;
  for (const auto& [folder, direct] : includes) {
    std::set<std::string> reached;
    for (std::vector pending(direct.begin(), direct.end()); !pending.empty();) {
      const auto [next, is_new] = reached.insert(pending.back());
      pending.pop_back();
      if (const auto further = includes.find(*next); is_new && further != includes.end())
        pending.insert(pending.end(), further->second.begin(), further->second.end());
    }
    if (reached.contains(folder)) found.push_back(folder);
  }
  return found;
}

/// A header and the source files of the same name are one module.
std::vector<std::string> crowded_folders(const std::filesystem::path& root) {
  std::map<std::string, std::set<std::string>> modules;
  test::check_sources(root, [&](const std::string& file, const std::string& /*line*/) {
    modules[folder_of(file)].insert(std::filesystem::path(file).stem().string());
    return std::vector<std::string>();
  });
  std::vector<std::string> found;
  for (const auto& [folder, names] : modules) {
    if (names.size() > most_modules) found.push_back(folder);
  }
  return found;
}

std::vector<std::string> plant_include(const std::string& file, const std::string& line) {
  const test::TemporaryFolder folder;
  folder.write(file, "#pragma once\n" + line + "\n");
  return test::check_sources(folder.path(), keeps_to_layers).violations;
}

TEST(Layers, EverySourceIncludesOnlyWhatItsLayerMay) {
  const test::Findings findings = test::check_sources(test::source_folder() / "src", keeps_to_layers);
  EXPECT_GT(findings.files_read, 50);
  EXPECT_THAT(findings.violations, IsEmpty());
}

TEST(Layers, NoFoldersIncludeEachOtherInACircle) {
  EXPECT_THAT(folders_in_circles(test::source_folder() / "src"), IsEmpty());

  const test::TemporaryFolder planted;
  planted.write("base/a/x.h", "#include \"base/b/y.h\"\n");
  planted.write("base/b/y.h", "#include \"base/c/z.h\"\n");
  planted.write("base/c/other.cpp", "#include \"base/a/x.h\"\n");
  planted.write("base/d/user.cpp", "#include \"base/a/x.h\"\n");
  EXPECT_THAT(folders_in_circles(planted.path()), ElementsAre("base/a", "base/b", "base/c"));
}

TEST(Layers, NoFolderHasMoreThanTwentyModules) {
  EXPECT_THAT(crowded_folders(test::source_folder() / "src"), IsEmpty());

  const test::TemporaryFolder planted;
  for (size_t index = 0; index < most_modules; ++index) {
    for (const char* extension : {"h", "cpp"}) planted.write(fmt::format("base/{}.{}", index, extension), "\n");
  }
  EXPECT_THAT(crowded_folders(planted.path()), IsEmpty());
  planted.write("base/more.h", "\n");
  EXPECT_THAT(crowded_folders(planted.path()), ElementsAre("base"));
}

TEST(Layers, PlantedViolationsAreFound) {
  for (const auto& [file, header] : {std::pair{"base/a.cpp", "scene/graph/scene.h"},
                                     {"base/math/a.h", "base/error.h"},
                                     {"scene/graph/a.cpp", "scene/io/load.h"},
                                     {"scene/io/a.cpp", "render/device/film.h"},
                                     {"render/a.h", "cuda/buffer.h"},
                                     {"render/kernel/data/a.h", "scene/graph/scene.h"},
                                     {"render/kernel/data/a.h", "render/device/film.h"},
                                     {"render/kernel/data/a.h", "base/error.h"},
                                     {"render/kernel/shapes/a.h", "render/kernel/lights/light.h"},
                                     {"cuda/a.cu", "app/session/renderer/renderer.h"},
                                     {"app/session/a.cpp", "app/cli/commands.h"},
                                     {"app/viewer/a.cpp", "app/cli/commands.h"},
                                     {"app/mpi/a.cpp", "app/cli/commands.h"},
                                     {"app/python/a.cpp", "app/session/renderer/renderer.h"},
                                     {"scene/a.cpp", "../render/device/film.h"}}) {
    EXPECT_THAT(plant_include(file, fmt::format("#include \"{}\"", header)),
                ElementsAre(fmt::format("{}:2: may not include {}", file, header)));
  }
  EXPECT_THAT(plant_include("base/a.h", " # include <scene/graph/scene.h>"),
              ElementsAre("base/a.h:2: may not include scene/graph/scene.h"));
  EXPECT_THAT(plant_include("base/a.h", "#include \"base/../app/b.h\""),
              ElementsAre("base/a.h:2: may not include app/b.h"));
  EXPECT_THAT(plant_include("extra/a.h", "#include \"base/error.h\""), ElementsAre("extra/a.h:2: is in no layer"));
}

TEST(Layers, LawfulIncludesPass) {
  EXPECT_THAT(
      plant_include("render/kernel/lights/a.h", "#include \"render/kernel/shapes/disk.h\"\n#include <cuda/atomic>"),
      IsEmpty());
  EXPECT_THAT(
      plant_include("render/a.cpp", "#include \"render/kernel/integrator/path.h\"\n#include \"scene/graph/scene.h\""),
      IsEmpty());
}

}  // namespace
}  // namespace twinray
