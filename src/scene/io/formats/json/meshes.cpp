#include "scene/io/formats/json/meshes.h"

#include <fmt/format.h>

#include "scene/io/formats/json/fields.h"

namespace twinray::io::json {
namespace {

template <int size>
std::vector<glm::vec<size, float>> read_vectors(const Entry& list) {
  std::vector<glm::vec<size, float>> vectors;
  for (const Entry& item : list.items()) vectors.push_back(item.as_vector<size>());
  return vectors;
}

template <int size>
std::vector<glm::vec<size, float>> read_attribute(const std::optional<Entry>& list, size_t positions) {
  if (!list) return {};
  auto values = read_vectors<size>(*list);
  if (values.size() != positions) {
    list->fail(fmt::format("must have an item for each of the {} positions, but has {}", positions, values.size()));
  }
  return values;
}

std::vector<UVec3> read_indices(const Entry& list, size_t positions) {
  const Range valid{0, static_cast<double>(positions - 1)};
  std::vector<UVec3> triangles;
  for (const Entry& item : list.items()) {
    const std::vector<Entry> corners = item.items(3, "vertex numbers");
    UVec3& triangle = triangles.emplace_back();
    for (int i = 0; i < 3; ++i) triangle[i] = corners[i].as_whole_number(valid);
  }
  return triangles;
}

}  // namespace

void take_fields(Object& object, SharedMesh& mesh, const References& /*references*/) {
  const Entry positions = object.require("positions");
  MeshData data{.positions = read_vectors<3>(positions)};
  if (data.positions.empty()) positions.fail("must not be empty");
  data.indices = read_indices(object.require("indices"), data.positions.size());
  for_each_attribute(data, [&]<typename Vector>(const char* name, std::vector<Vector>& array) {
    array = read_attribute<Vector::length()>(object.take(name), data.positions.size());
  });
  mesh = object.location().with_error_context([&] { return std::make_shared<const Mesh>(std::move(data)); });
}

std::map<std::string_view, SharedMesh> read_meshes(const Entry& table, Importer& importer) {
  std::map<std::string_view, SharedMesh> meshes;
  std::vector<MeshFile> files;
  std::vector<std::string_view> keys_of_files;
  for (const Member& member : table.members()) {
    Object object{Entry(member)};
    if (const auto file = object.take("file")) {
      files.push_back({file->location().resolve(file->as_string()), {.format = MeshFormat::ply, .verbatim = true}});
      keys_of_files.emplace_back(member.key);
    } else {
      take_fields(object, meshes[member.key]);
    }
    object.finish();
  }

  const std::vector<SharedMesh> from_files = importer.read_meshes(files);
  for (size_t index = 0; index < files.size(); ++index) meshes[keys_of_files[index]] = from_files[index];
  return meshes;
}

}  // namespace twinray::io::json
