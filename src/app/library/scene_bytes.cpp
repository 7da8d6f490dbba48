// A Scene as bytes: a saved scene.json with its assets, and the state that such a file does not hold.

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "app/library/state.h"
#include "base/read_file.h"
#include "base/write_file.h"
#include "scene/graph/pruning.h"
#include "scene/io/load.h"
#include "scene/io/save.h"
#include "scene/io/scratch_scene.h"

namespace twinray::v1 {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view header = "Twinray " TWINRAY_VERSION " scene";

/// The bytes are a sequence of items, each of which is its length and then its contents.
struct Packer {
  void add(std::string_view item) {
    const uint64_t size = item.size();
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(item);
  }
  template <typename Value>
  void add_value(const Value& value) {
    add({reinterpret_cast<const char*>(&value), sizeof value});
  }
  void add_list(const auto& items) {
    add_value(uint64_t{items.size()});
    for (const auto& item : items) add(item);
  }

  std::string bytes;
};

struct Unpacker {
  std::string_view take() {
    uint64_t size = 0;
    require(rest.copy(reinterpret_cast<char*>(&size), sizeof size) == sizeof size && size <= rest.size() - sizeof size);
    const std::string_view item = rest.substr(sizeof size, size);
    rest.remove_prefix(sizeof size + size);
    return item;
  }
  template <typename Value>
  Value take_value() {
    Value value{};
    const std::string_view item = take();
    require(item.size() == sizeof value);
    item.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  std::vector<std::string> take_list() {
    std::vector<std::string> items;
    for (auto count = take_value<uint64_t>(); count > 0; --count) items.emplace_back(take());
    return items;
  }
  static void require(bool holds) {
    if (!holds) throw InputError("the bytes are not a scene of this release of Twinray; save() is for storing scenes");
  }

  std::string_view rest;
};

/// A saved camera is never automatic, so these say which of its points were.
char automatic_points_of(const Camera& camera) {
  return static_cast<char>((camera.position ? 0 : 1) | (camera.look_at ? 0 : 2));
}

void make_automatic(Camera& camera, char points) {
  if ((points & 1) != 0) camera.position.reset();
  if ((points & 2) != 0) camera.look_at.reset();
}

}  // namespace

std::string Scene::to_bytes() const {
  return with_lock(state_, [](const State& state) {
    const twinray::Scene& scene = state.scene;
    const ScratchScene folder;
    save_scene(scene, folder.scene());

    Packer packer;
    packer.add(header);
    packer.add(state.root.value_or("").native());
    packer.add_list(state.warnings);
    packer.add_list(state.own_materials);
    std::vector<std::string> materials;  // A saved scene numbers them anew, which would change the material_id AOV.
    for (const Material& material : scene.materials()) materials.push_back(material.name);
    packer.add_list(materials);
    packer.add_value(scene.subject.value_or(Bounds()));
    std::string automatic_points{automatic_points_of(scene.camera)};
    for (const NamedCamera& view : scene.cameras) automatic_points += automatic_points_of(view.camera);
    packer.add(automatic_points);
    packer.add(read_file(folder.scene()));
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.assets(), absent)) {
      packer.add(entry.path().filename().native());
      packer.add(MappedFile(entry.path()).bytes());
    }
    return std::move(packer.bytes);
  });
}

Scene Scene::from_bytes(std::string_view bytes) {
  Scene unpacked;
  with_lock(unpacked.state_, [&](State& state) {
    Unpacker unpacker{bytes};
    Unpacker::require(unpacker.take() == header);
    if (const std::string_view root = unpacker.take(); !root.empty()) state.root = root;
    state.warnings = unpacker.take_list();
    std::ranges::move(unpacker.take_list(), std::inserter(state.own_materials, state.own_materials.end()));
    const std::vector<std::string> materials = unpacker.take_list();
    const auto subject = unpacker.take_value<Bounds>();
    const std::string_view automatic_points = unpacker.take();

    const ScratchScene folder;
    write_file(folder.scene(), unpacker.take());
    create_directory(folder.assets());
    while (!unpacker.rest.empty()) {
      const fs::path name = fs::path(unpacker.take()).filename();
      write_file(folder.assets() / name, unpacker.take());
    }
    state.scene =
        with_material_order(load_scene(folder.scene(), {.root = folder.scene().parent_path()}).scene, materials);

    twinray::Scene& scene = state.scene;
    Unpacker::require(automatic_points.size() == scene.cameras.size() + 1);
    make_automatic(scene.camera, automatic_points.front());
    for (size_t index = 0; index < scene.cameras.size(); ++index)
      make_automatic(scene.cameras[index].camera, automatic_points[index + 1]);
    if (!subject.is_empty()) scene.subject = subject;
  });
  return unpacked;
}

}  // namespace twinray::v1
