#pragma once

#include <map>
#include <memory>
#include <set>

#include "scene/io/common/warnings.h"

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

  /// For an OBJ file that names no library, or a missing one: the MTL file of its own name, if there is one.
  void read_namesake(const SourceFile& obj, Warnings& warnings);

  /// For a PLY file's header, of which `name` is a piece: a material of that name, with that image.
  void add_texture(std::string_view name, const SourceFile& ply);

  /// By its very name or else, if that leaves no doubt, regardless of letter case, quotes and comments. Null if there
  /// is none. That is worth a warning only if there are files, and none of them was missing.
  const MaterialText* find(const std::string& name, Warnings& warnings) const;

  bool is_empty() const { return materials_.empty(); }

  /// If there is just one material.
  std::optional<std::string> only_name() const {
    return materials_.size() == 1 ? std::optional(materials_.begin()->first) : std::nullopt;
  }

  std::vector<std::filesystem::path> paths() const { return paths_; }

 private:
  void read_file(std::string_view name, const SourceFile& obj, Warnings& warnings);
  /// Returns false for a file that is not UTF-8 text.
  bool parse(const std::filesystem::path& path, FileAccess& access);

  std::vector<std::filesystem::path> paths_;
  std::vector<std::unique_ptr<SourceFile>> files_;
  std::map<std::string, MaterialText, std::less<>> materials_;
  std::map<std::string, std::set<std::string>> names_by_loose_name_;
  bool lacks_a_file_ = false;
};

}  // namespace twinray::io
