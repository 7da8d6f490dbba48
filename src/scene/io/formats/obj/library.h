#pragma once

#include <map>
#include <memory>
#include <set>

#include "scene/io/common/warnings.h"

namespace twinray::io {

/// The statements of one MTL material, keyed by their keywords in lower case. Each location is where the arguments
/// start.
struct MtlDefinition {
  SourceLocation location;
  std::map<std::string, SourceLocation, std::less<>> statements;
};

/// The MTL files of a model, divided into materials but not yet interpreted.
class MaterialLibrary {
 public:
  /// Reads the libraries that an OBJ file names. `names` is what follows "mtllib": one name that may hold spaces, or
  /// several names.
  void read(std::string_view names, const SourceFile& obj, Warnings& warnings);

  /// Reads the MTL file that has the OBJ file's own name, if there is one. This is the fallback when the OBJ file names
  /// no library, or a missing one.
  void read_sibling_mtl(const SourceFile& obj, Warnings& warnings);

  /// Adds a material whose colour is the image `name`, and which has that name too. `name` must point into the PLY
  /// file's header.
  void add_texture(std::string_view name, const SourceFile& ply);

  /// Finds a material by its exact name or else, if that is unambiguous, regardless of letter case, quotes and
  /// comments. Returns null if there is none, and then warns, unless there is no library or one was missing.
  const MtlDefinition* find(const std::string& name, Warnings& warnings) const;

  bool is_empty() const { return materials_.empty(); }

  /// Returns the material's name if the library has exactly one.
  std::optional<std::string> only_name() const {
    return materials_.size() == 1 ? std::optional(materials_.begin()->first) : std::nullopt;
  }

  std::vector<std::filesystem::path> paths() const { return paths_; }

 private:
  void read_file(std::string_view name, const SourceFile& obj, Warnings& warnings);
  /// Adds a file's materials. Returns false if the file is not UTF-8 text.
  bool parse(const std::filesystem::path& path, FileAccess& access);

  std::vector<std::filesystem::path> paths_;
  std::vector<std::unique_ptr<SourceFile>> files_;
  std::map<std::string, MtlDefinition, std::less<>> materials_;
  std::map<std::string, std::set<std::string>> names_by_loose_name_;
  bool lacks_a_file_ = false;
};

}  // namespace twinray::io
