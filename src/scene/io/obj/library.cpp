#include "scene/io/obj/library.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lowercase.h"
#include "base/read_file.h"
#include "scene/io/scanner.h"

namespace twinray::io {

void MaterialLibrary::read(std::string_view names, const SourceFile& obj, Warnings& warnings) {
  if (const std::string_view bare = unquoted(names); bare != names) return read_file(bare, obj, warnings);
  const Place place = obj.place_of(names);
  Scanner scanner(obj, place.offset);
  const std::string_view first = scanner.word();
  if (lowercase_extension(first) != ".mtl" || place.find(std::string(names))) return read_file(names, obj, warnings);
  for (std::string_view name = first; !name.empty(); name = scanner.word()) read_file(name, obj, warnings);
}

void MaterialLibrary::read_file(std::string_view name, const SourceFile& obj, Warnings& warnings) {
  const Place place = obj.place_of(name);
  const std::optional<std::filesystem::path> found = place.find(std::string(name));
  const std::filesystem::path path = found.value_or(place.path_of(std::string(name)));
  if (std::ranges::count(paths_, path) > 0) return;
  paths_.push_back(path);
  if (!found) {
    lacks_a_file_ = true;
    return warnings.add(place, fmt::format("the material library {} is missing", quote(name)));
  }

  // Exporters write an empty library for a model with no materials.
  const SourceFile& file = *files_.emplace_back(std::make_unique<SourceFile>(path, twinray::read_file(path) + "\n#"));
  file.require_text();
  MaterialText* material = nullptr;
  for (Scanner scanner(file); !scanner.at_end(); scanner.next_line()) {
    const std::string_view word = scanner.word();
    const std::string keyword = lowercase(std::string(word));
    if (keyword == "newmtl") {
      material = &(materials_[std::string(scanner.rest_of_line())] = {file.place_of(word)});
    } else if (material != nullptr && scanner.has_word()) {
      material->statements[keyword] = scanner.place();
    }
  }
}

void MaterialLibrary::add_texture(std::string_view name, const SourceFile& ply) {
  const size_t offset = ply.place_of(name).offset;
  if (files_.empty() || files_.back()->contents().size() <= offset) {
    const std::string_view header = ply.contents().substr(0, ply.contents().find("end_header", offset + name.size()));
    files_.push_back(std::make_unique<SourceFile>(ply.path(), std::string(header)));
  }
  const Place place{files_.back().get(), offset};
  materials_[std::string(name)] = {place, {{"map_kd", place}}};
}

const MaterialText* MaterialLibrary::find(const std::string& name, Warnings& warnings) const {
  if (const auto found = materials_.find(name); found != materials_.end()) return &found->second;
  if (!name.empty() && !paths_.empty() && !lacks_a_file_) {
    warnings.add(paths_.front().string(), fmt::format("the material {} is not defined", quote(name)));
  }
  return nullptr;
}

}  // namespace twinray::io
