#include "app/viewer/edit/file_choices.h"

#include <algorithm>

#include "scene/io/common/parse_number.h"
#include "scene/io/save.h"
#include "scene/io/scratch_scene.h"

namespace twinray::viewer {
namespace {

std::optional<VariantSource> variants_of(const Scene& scene, NodeId id) {
  const auto& reference = scene.node(id).file.record;
  if (!reference || reference->file->variants.empty()) return std::nullopt;
  return VariantSource{reference->file, id};
}

std::optional<VariantSource> first_variants_below(const Scene& scene, NodeId id) {
  if (auto own = variants_of(scene, id)) return own;
  for (const NodeId child : scene.node(id).children) {
    if (auto found = first_variants_below(scene, child)) return found;
  }
  return std::nullopt;
}

bool is_resting(const LoadedFile& file) {
  return file.is_animated && !file.selection.time && !file.selection.choices.animation &&
         file.selection.playback == Playback::if_timed;
}

bool refers_to_resting_file(const Node& node) { return node.file.record && is_resting(*node.file.record->file); }

}  // namespace

std::optional<size_t> VariantSource::chosen() const {
  const std::optional<std::string>& name = file->selection.choices.variant;
  if (!name) return std::nullopt;
  const auto found = std::ranges::find(file->variants, *name);
  return found != file->variants.end() ? found - file->variants.begin() : io::parse_number<size_t>(*name);
}

std::optional<VariantSource> find_variants(const Scene& scene, const NodePath& path) {
  if (scene.model && !scene.model->variants.empty() &&
      (path.empty() || scene.model->index_of(scene.node(path.front()).origins)))
    return VariantSource{scene.model};
  for (const NodeId id : path) {
    if (auto found = variants_of(scene, id)) return found;
  }
  return first_variants_below(scene, path.empty() ? Scene::root : path.back());
}

void choose_variant(Scene& scene, const VariantSource& source, std::optional<size_t> index) {
  const auto file = std::make_shared<LoadedFile>(*source.file);
  file->selection.choices.variant = index ? std::optional(file->variants.at(*index)) : std::nullopt;
  if (!source.node) {
    scene.model = file;
    return;
  }
  Node node = scene.node(*source.node);
  node.file.record = std::make_shared<const FileReference>(FileReference{file, node.file.record->replacements});
  scene.set_node(*source.node, std::move(node));
}

bool has_resting_animation(const Scene& scene) {
  return (scene.model && is_resting(*scene.model)) || std::ranges::any_of(scene.nodes(), refers_to_resting_file);
}

bool has_resting_animation(const Scene& scene, const NodePath& path) {
  return (scene.model && is_resting(*scene.model) && scene.model->index_of(scene.node(path.front()).origins)) ||
         std::ranges::any_of(path, [&](NodeId id) { return refers_to_resting_file(scene.node(id)); });
}

LoadedScene read_again(const Scene& scene, const LoadOptions& options) {
  const ScratchScene scratch(options.root);
  save_scene(scene, scratch.scene(), Assets::referenced);
  LoadedScene loaded = load_scene(scratch.scene(), options);
  loaded.scene.display = scene.display;  // A file cannot name an OpenColorIO configuration.
  return loaded;
}

NodePaths find_again(const Scene& before, const NodePaths& paths, const Scene& after) {
  NodePaths found;
  if (before.model) return found;  // Its nodes have moved under one that refers to it.
  for (const NodePath& path : paths) {
    NodePath same;
    NodeId old_parent = Scene::root;
    for (const NodeId id : path) {
      const std::vector<NodeId> old_siblings = nodes_below(before.node(std::exchange(old_parent, id)));
      const std::vector<NodeId> siblings = nodes_below(after.node(same.empty() ? Scene::root : same.back()));
      if (siblings.size() != old_siblings.size()) break;
      same.push_back(siblings.at(std::ranges::find(old_siblings, id) - old_siblings.begin()));
    }
    found.push_back(std::move(same));
  }
  return found;
}

}  // namespace twinray::viewer
