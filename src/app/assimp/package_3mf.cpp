#include "app/assimp/package_3mf.h"

#include <fmt/format.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <sys/mman.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <sstream>

#include "base/error.h"
#include "base/lowercase.h"
#include "base/read_file.h"
#include "scene/io/common/messages.h"

namespace twinray::assimp {
namespace {

/// The files of a package, by their names with a leading slash.
using Parts = std::map<std::string, std::string>;

[[noreturn]] void refuse_3mf(std::string_view cause) {
  throw InputError(fmt::format("not a readable .3mf file: {}", cause));
}

Parts unpack(const char* path) {
  const std::unique_ptr<void, int (*)(unzFile)> package(unzOpen64(path), unzClose);
  if (!package) refuse_3mf("it is no zip archive");
  Parts parts;
  std::array<char, 1 << 16> buffer{};
  for (int status = unzGoToFirstFile(package.get()); status == UNZ_OK; status = unzGoToNextFile(package.get())) {
    buffer.fill(0);
    unzGetCurrentFileInfo64(package.get(), nullptr, buffer.data(), buffer.size() - 1, nullptr, 0, nullptr, 0);
    std::string& bytes = parts[std::string("/") + buffer.data()];
    int size = unzOpenCurrentFile(package.get());
    while (size >= 0 && (size = unzReadCurrentFile(package.get(), buffer.data(), buffer.size())) > 0)
      bytes.append(buffer.data(), size);
    if (size < 0 || unzCloseCurrentFile(package.get()) != UNZ_OK) refuse_3mf("its zip archive is damaged");
  }
  return parts;
}

std::string pack(const Parts& parts) {
  const std::string path = fmt::format("/proc/self/fd/{}", memfd_create("3mf", 0));
  const zipFile package = zipOpen64(path.c_str(), APPEND_STATUS_CREATE);
  for (const auto& [name, bytes] : parts) {
    zipOpenNewFileInZip64(package, name.c_str() + 1, nullptr, nullptr, 0, nullptr, 0, nullptr, 0, 0, 1);
    zipWriteInFileInZip(package, bytes.data(), static_cast<unsigned>(bytes.size()));
    zipCloseFileInZip(package);
  }
  zipClose(package, nullptr);
  return read_file(path);
}

/// Names of parts ignore case.
Parts::iterator find_part(Parts& parts, const std::string& name) {
  const std::string wanted = lowercase(name.starts_with('/') ? name : '/' + name);
  const auto part = std::ranges::find(parts, wanted, [](const auto& each) { return lowercase(each.first); });
  if (part == parts.end()) refuse_3mf(fmt::format("it has no part {}", io::quote(name)));
  return part;
}

pugi::xml_document parse_part(Parts::iterator part) {
  pugi::xml_document document;
  if (const auto result = document.load_buffer(part->second.data(), part->second.size()); !result)
    refuse_3mf(fmt::format("{}: {}", io::quote(part->first), result.description()));
  return document;
}

void add_to_ids(pugi::xml_node resources, uint32_t offset) {
  for (const pugi::xpath_node& id : resources.select_nodes(".//@id | .//@pid | .//@objectid | .//@texid"))
    id.attribute() = id.attribute().as_uint() + offset;
}

/// Moves the resources of the parts that the root names to the start of its own, with ids that are new to it.
void merge_parts(pugi::xml_node model, Parts& parts) {
  pugi::xml_node resources = model.child("resources");
  const pugi::xml_node first_own = resources.first_child();
  std::map<std::string, uint32_t> offsets;
  for (const pugi::xpath_node& path : model.select_nodes(".//*[@objectid]/@*[substring-after(name(), ':') = 'path']")) {
    const auto [offset, is_new] = offsets.try_emplace(path.attribute().value(), 0);
    if (is_new) {
      for (const pugi::xml_node resource : resources.children())
        offset->second = std::max(offset->second, resource.attribute("id").as_uint());
      const auto part = find_part(parts, offset->first);
      const pugi::xml_document document = parse_part(part);
      add_to_ids(document.child("model").child("resources"), offset->second);
      for (const pugi::xml_node resource : document.child("model").child("resources").children())
        first_own ? resources.insert_copy_before(resource, first_own) : resources.append_copy(resource);
    }
    pugi::xml_attribute id = path.parent().attribute("objectid");
    id = id.as_uint() + offset->second;
  }
}

void turn_colors_into_materials(pugi::xml_node resources) {
  for (pugi::xml_node group : resources.children()) {
    if (!std::string_view(group.name()).ends_with(":colorgroup")) continue;
    group.set_name("basematerials");
    for (pugi::xml_node color : group.children()) {
      color.set_name("base");
      color.append_attribute("name") = color.attribute("color").value();
      color.attribute("color").set_name("displaycolor");
    }
  }
}

}  // namespace

Package3mf simplify_3mf(const char* path) {
  Parts parts = unpack(path);
  const pugi::xml_document links = parse_part(find_part(parts, "/_rels/.rels"));
  const auto root = find_part(parts, links.select_node("//*[contains(@Type, '/3dmodel')]/@Target").attribute().value());
  const pugi::xml_document document = parse_part(root);
  const pugi::xml_node model = document.document_element();
  merge_parts(model, parts);
  turn_colors_into_materials(model.child("resources"));
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  root->second = std::move(text).str();

  const std::map<std::string_view, float> units{
      {"micron", 1e-6f}, {"centimeter", 0.01f}, {"inch", 0.0254f}, {"foot", 0.3048f}, {"meter", 1}};
  const auto unit = units.find(model.attribute("unit").value());
  return {pack(parts), unit != units.end() ? unit->second : 0.001f};
}

}  // namespace twinray::assimp
