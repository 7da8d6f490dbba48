#include "scene/io/formats/obj/library.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lowercase.h"
#include "base/read_file.h"
#include "scene/io/common/scanner.h"

namespace twinray::io {

namespace {

std::string loose_name(std::string_view name) { return lowercase(std::string(unquoted(without_comment(name)))); }

}  // namespace

void MaterialLibrary::read(std::string_view names, const SourceFile& obj, Warnings& warnings) {
  if (const std::string_view bare = without_comment(names);
      bare != names && !obj.location_of(names).find(std::string(names))) {
    if (bare.find_first_of(" \"") != std::string_view::npos) warnings.corrected(correction::obj_materials);
    names = bare;
  }
  if (const std::string_view bare = unquoted(names); bare != names) return read_file(bare, obj, warnings);
  const SourceLocation location = obj.location_of(names);
  Scanner scanner(obj, location.offset);
  const std::string_view first = scanner.word();
  if (lowercase_extension(first) != ".mtl" || location.find(std::string(names))) return read_file(names, obj, warnings);
  for (std::string_view name = first; !name.empty(); name = scanner.word()) read_file(name, obj, warnings);
}

void MaterialLibrary::read_file(std::string_view name, const SourceFile& obj, Warnings& warnings) {
  const SourceLocation location = obj.location_of(name);
  const std::optional<std::filesystem::path> found = location.find(std::string(name));
  const std::filesystem::path path = found.value_or(location.path_of(std::string(name)));
  if (std::ranges::count(paths_, path) > 0) return;
  paths_.push_back(path);
  const std::optional<std::string> refusal = obj.access().find_refusal(path);
  if (found && !refusal && parse(path, obj.access())) return;
  lacks_a_file_ = true;
  const std::string cause =
      refusal ? "left out: " + *refusal : (found ? "left out: it is binary or UTF-16" : "missing");
  warnings.add(location, fmt::format("the material library {} is {}", quote(name), cause));
}

void MaterialLibrary::read_sibling_mtl(const SourceFile& obj, Warnings& warnings) {
  const std::filesystem::path name = is_gzipped(obj.path()) ? obj.path().stem() : obj.path().filename();
  const auto path = obj.access().find_in_any_case(obj.path().parent_path() / name.stem() += ".mtl");
  if (!path || !is_regular_file(*path) || obj.access().find_refusal(*path) || std::ranges::count(paths_, *path) > 0)
    return;
  paths_.push_back(*path);
  if (parse(*path, obj.access())) warnings.corrected(correction::obj_materials);
}

bool MaterialLibrary::parse(const std::filesystem::path& path, FileAccess& access) {
  std::string text = read_decompressed(path, access);
  if (text.find('\0') < text.find_last_not_of('\0')) return false;
  text.erase(text.find_last_not_of('\0') + 1);
  // Exporters write an empty library for a model with no materials.
  const SourceFile& file = *files_.emplace_back(std::make_unique<SourceFile>(path, text + "\n#", access));
  MtlDefinition* material = nullptr;
  for (Scanner scanner(file); !scanner.at_end(); scanner.next_line()) {
    const std::string_view word = scanner.word();
    const std::string keyword = lowercase(std::string(word));
    if (keyword == "newmtl") {
      const std::string name(scanner.rest_of_line());
      material = &(materials_[name] = {file.location_of(word)});
      names_by_loose_name_[loose_name(name)].insert(name);
    } else if (material != nullptr && scanner.has_word()) {
      material->statements[keyword] = scanner.location();
    }
  }
  return true;
}

void MaterialLibrary::add_texture(std::string_view name, const SourceFile& ply) {
  const size_t offset = ply.location_of(name).offset;
  if (files_.empty() || files_.back()->contents().size() <= offset) {
    const std::string_view header = ply.contents().substr(0, ply.contents().find("end_header", offset + name.size()));
    files_.push_back(std::make_unique<SourceFile>(ply.path(), std::string(header), ply.access()));
  }
  const SourceLocation location{files_.back().get(), offset};
  materials_[std::string(name)] = {location, {{"map_kd", location}}};
}

const MtlDefinition* MaterialLibrary::find(const std::string& name, Warnings& warnings) const {
  if (const auto found = materials_.find(name); found != materials_.end()) return &found->second;
  if (const auto alike = names_by_loose_name_.find(loose_name(name));
      alike != names_by_loose_name_.end() && alike->second.size() == 1) {
    warnings.corrected(correction::obj_materials);
    return &materials_.at(*alike->second.begin());
  }
  if (!name.empty() && !paths_.empty() && !lacks_a_file_) {
    warnings.add(paths_.front().string(), fmt::format("the material {} is not defined", quote(name)));
  }
  return nullptr;
}

}  // namespace twinray::io
