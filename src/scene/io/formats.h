#pragma once

#include <span>

#include "scene/io/importer/importer.h"

// Which extension means which format.

namespace twinray::io {

struct Format {
  std::string_view extension;
  Importer::Reader reader = nullptr;  ///< Null for a bare mesh, which is read later and in parallel with others.
  MeshFormat mesh_format{};
  bool has_choices = false;  ///< Of scenes, variants and animations.
  bool has_parameters = false;
  bool is_model = false;  ///< It has no environment, and may well have no light or camera.
};

std::span<const Format> formats();

/// Whether some reader takes files with this extension: a scene, a mesh, an image, or what those name.
bool is_readable_kind(const std::filesystem::path& path);

/// Looks through a ".gz". Throws InputError if the format is unknown.
const Format& format_of(const std::filesystem::path& path);

}  // namespace twinray::io
