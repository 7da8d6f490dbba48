#pragma once

#include "scene/io/common/named_assets.h"
#include "scene/io/formats/json/fields.h"
#include "scene/io/importer/importer.h"

namespace twinray::io {

namespace json {

/// The highest "version" of scene.json that can be read, which is also the one that is written.
inline constexpr uint32_t newest_version = 1;

/// Returns callbacks that take the name of an image or a grid for one of the assets, which may be null, or else for a
/// file. `assets` and `importer` must outlive them.
References make_references(const NamedAssets* assets, Importer& importer,
                           std::function<MaterialId(const Entry&)> material = {});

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
