#pragma once

#include <map>
#include <memory>

#include "scene/io/warnings.h"

namespace twinray::io {

/// The statements of one material, by their keywords in lower case. Each place is where the arguments start.
struct MaterialText {
  Place place;
  std::map<std::string, Place, std::less<>> statements;
};

/// The MTL files of a model, divided into materials but not yet interpreted.
class MaterialLibrary {
 public:
  /// `names` is what follows "mtllib" in an OBJ file: one name that may hold spaces, or several.
  void read(std::string_view names, const SourceFile& obj, Warnings& warnings);

  /// For a PLY file's header, of which `name` is a piece: a material of that name, with that image.
  void add_texture(std::string_view name, const SourceFile& ply);

  /// Null if there is none. That is worth a warning only if there are files, and none of them was missing.
  const MaterialText* find(const std::string& name, Warnings& warnings) const;

  std::vector<std::filesystem::path> paths() const { return paths_; }

 private:
  void read_file(std::string_view name, const SourceFile& obj, Warnings& warnings);

  std::vector<std::filesystem::path> paths_;
  std::vector<std::unique_ptr<SourceFile>> files_;
  std::map<std::string, MaterialText, std::less<>> materials_;
  bool lacks_a_file_ = false;
};

}  // namespace twinray::io
