// How the Importer reads the files that a scene.json places.

#include <fmt/format.h>

#include <utility>

#include "base/error.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/paths.h"
#include "scene/io/importer/importer.h"
#include "scene/io/importer/material_replacement.h"

namespace twinray::io {

Importer::PlacedFile Importer::include(const std::string& name, const SourceLocation& location,
                                       const Selection& selection, const FileEdits& edits) {
  const std::filesystem::path path = location.resolve(name);
  const Identity identity = identity_of(path);
  if (animated_files_.contains(identity)) note_animation();
  const std::tuple key(identity, selection, edits.key);
  if (const auto known = placed_.find(key); known != placed_.end()) return known->second;

  std::vector<std::string> cycle;
  for (const OpenFile& file : open_files_) {
    if (!cycle.empty() || file.identity == identity) cycle.push_back(file.name);
  }
  if (!cycle.empty()) location.fail("files include each other: " + describe_cycle(cycle));

  if (!edits.apply && selection.normalization == Normalization())
    return placed_[key] = read_placed(path, location, selection, edits);
  const bool is_nested_rereading =
      is_within_changed_file_ && dependency_identities_.contains(identity) && !formats_.format_of(path).is_model;
  if (is_nested_rereading && ++nested_rereadings_ > limits::nested_rereadings) {
    location.fail(fmt::format("scenes that place each other with changes are read again past the limit of {} times",
                              limits::nested_rereadings));
  }

  // The changes are made in place, so no file that this one places may be shared with the rest of the scene.
  flush_deferred_work();
  auto others = std::exchange(placed_, {});
  const bool was_within = std::exchange(is_within_changed_file_, true);
  const PlacedFile placed = read_placed(path, location, selection, edits);
  is_within_changed_file_ = was_within;
  placed_ = std::move(others);
  return placed_[key] = placed;
}

Importer::PlacedFile Importer::read_placed(const std::filesystem::path& path, const SourceLocation& location,
                                           const Selection& selection, const FileEdits& edits) {
  const size_t first_material = scene_.materials().size();
  FileContents contents = read(path, selection, is_within_changed_file_ ? Use::changed : Use::placed);
  if (contents.environment != Environment()) warnings_.add(location, "the environment of an included file is ignored");
  if (contents.has_physical_lights)
    note(
        fmt::format("{} has lights in physical units, which may call for --exposure", quote(path.filename().string())));
  const std::shared_ptr<LoadedFile> file = make_loaded_file(path, selection, contents);

  Node& root = contents.root;
  const bool skips_root = !edits.apply && root.children.size() == 1 && root == Node{.children = root.children};
  if (root.name.empty()) root.name = path.stem().string();
  const NodeId prototype = skips_root ? root.children.front() : add_node(std::move(root), location);
  std::vector<MaterialId> materials;
  for (size_t id = first_material; id < scene_.materials().size(); ++id)
    materials.push_back(static_cast<MaterialId>(id));

  if (edits.apply) {
    flush_deferred_work();
    edits.apply(scene_, *file, record_origins(scene_, prototype, false, materials, *file));
  } else if (may_be_saved_) {
    deferred_steps_.emplace_back([=, this] {
      with_error_context(path.string(), [&] { record_origins(scene_, prototype, skips_root, materials, *file); });
    });
  }
  return {prototype, file};
}

NodeId Importer::with_materials(const PlacedFile& placed, std::vector<Replacement> replacements,
                                const SourceLocation& location) {
  const auto [entry, is_new] = replaced_prototypes_.try_emplace({placed.prototype, std::move(replacements)});
  if (!is_new) return entry->second;
  // Under another variant the file has other materials, so a name that is absent is then no error.
  deferred_steps_.emplace_back(
      [this, entry, where = location.describe(), is_variant = placed.file->selection.choices.variant.has_value()] {
        with_error_context(where, [&] {
          scene_.set_node(entry->second,
                          with_replaced_materials(scene_, entry->first.first, entry->first.second, is_variant));
        });
      });
  return entry->second = add_node({});
}

}  // namespace twinray::io
