#pragma once

#include "scene/io/common/named_assets.h"
#include "scene/io/importer/importer.h"
#include "scene/io/json_parser/entry.h"

namespace twinray::io {

namespace json {
/// The highest "version" of scene.json that can be read, which is also the one that is written.
inline constexpr uint32_t newest_version = 1;
/// Returns the image that a string names: one of the assets, which may be null, or else a file.
SharedImage find_image(const Entry& name, const NamedAssets* assets, Importer& importer, bool is_required = false);

/// The same for a grid, which must be readable.
SharedVoxels find_voxels(const Entry& file, const std::string& name, const NamedAssets* assets, Importer& importer);

}  // namespace json

/// Reads scene.json, which docs/scene-format.md describes.
FileContents read_json(const SourceFile& file, const Selection& selection, Importer& importer);

struct EditContents {
  FileContents contents;
  std::vector<std::string> defined_materials;
};

/// Reads scene.json text as changes to the scene that the importer began with. See edited_scene().
EditContents read_json_edit(const SourceFile& file, const Scene& scene, const NamedAssets& assets, Importer& importer);

}  // namespace twinray::io
