#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/graph/selection.h"
#include "scene/io/common/source_file.h"
#include "scene/io/importer/file_contents.h"
#include "scene/io/importer/mesh_file.h"

namespace twinray::io {

class Importer;

/// The entry point of a scene format. It adds the file's nodes and materials to the importer, and returns the rest.
using FormatReader = FileContents (*)(const SourceFile& file, const Selection& selection, Importer& importer);

/// How to read the files that have one extension.
struct Format {
  std::string_view extension;
  /// It is null for a format that holds only a mesh. Such files are read later, in parallel, as `mesh_format`.
  FormatReader reader = nullptr;
  MeshFormat mesh_format{};
  bool has_choices = false;     ///< A file may offer several scenes, material variants and animations.
  bool has_parameters = false;  ///< A file may have parameters that the user defines, such as Mitsuba's $name.
  bool is_model = false;        ///< The format has no environment, and a file may well have no light or camera.
};

/// Finds formats by their extensions. The rows are in scene/io/formats.cpp and are handed to the Importer, which so
/// depends on none of the scene readers that use it.
class FormatTable {
 public:
  /// The rows must outlive the table.
  explicit FormatTable(std::span<const Format> rows) : rows_(rows) {}

  /// Returns the format of a file, ignoring any ".gz" at the end of its name. Throws InputError if there is none.
  const Format& format_of(const std::filesystem::path& path) const;

  /// Whether the extension is that of a scene, a mesh, an image, or a file that those name, such as a material library.
  bool has_readable_extension(const std::filesystem::path& path) const;

  /// Returns the extensions of all the formats, such as ".json".
  std::vector<std::string> extensions() const;

 private:
  std::span<const Format> rows_;
};

}  // namespace twinray::io
