#pragma once

#include <functional>
#include <string>

#include "scene/elements/material.h"
#include "scene/elements/mesh.h"
#include "scene/io/common/warnings.h"
#include "scene/io/formats/obj/library.h"

namespace twinray::io {

/// What converting an MTL material needs to know about the model that uses it.
struct ModelInfo {
  bool has_vertex_colors;
  Bounds bounds;
  /// All the model's materials have a "d" of 0. Nobody means that: the exporter wrote transparency in place of opacity.
  bool is_all_invisible;
};

/// Whether the material has a "d" of 0.
bool is_invisible(const MaterialLibrary& library, const std::string& name);

/// Returns the image that is named at a location, or null if it cannot be read.
using ImageLoader = std::function<SharedImage(const std::string& name, const SourceLocation& location)>;

/// Converts an MTL material to one of ours, which has no name yet. Warns of the statements that it ignores.
Material read_mtl_material(const MtlDefinition& definition, const ModelInfo& model_info, const ImageLoader& load_image,
                           Warnings& warnings);

/// Decides what only the material's decoded images can tell: whether a "bump" is really a normal map, as exporters
/// write those too, and whether the colour map has an alpha channel that cuts the surface out.
Material adjusted_for_images(Material material, Warnings& warnings);

}  // namespace twinray::io
