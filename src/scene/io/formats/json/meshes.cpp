#include "scene/io/formats/json/meshes.h"

#include <fmt/format.h>

#include "scene/io/formats/json/fields.h"
#include "scene/io/meshops/triangulate.h"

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

std::vector<uint32_t> read_whole_numbers(const Entry& list, const Range& range) {
  std::vector<uint32_t> numbers;
  for (const Entry& item : list.items()) numbers.push_back(item.as_whole_number(range));
  return numbers;
}

Range vertex_numbers(const MeshData& mesh) { return {0, static_cast<double>(mesh.positions.size() - 1)}; }

/// Reads faces of any number of corners, and returns that of each.
std::vector<uint32_t> read_faces(const Entry& list, MeshData& mesh) {
  std::vector<uint32_t> sizes;
  for (const Entry& item : list.items()) {
    if (item.items().size() < 3) item.items(3, "vertex numbers");
    const std::vector<uint32_t> corners = read_whole_numbers(item, vertex_numbers(mesh));
    sizes.push_back(static_cast<uint32_t>(corners.size()));
    if (corners.size() == 3) {
      mesh.indices.emplace_back(corners[0], corners[1], corners[2]);
      continue;
    }
    std::vector<Vec3> outline(corners.size());
    std::ranges::transform(corners, outline.begin(), [&](uint32_t corner) { return mesh.positions[corner]; });
    std::vector<UVec3> triangles;
    triangulate(outline, triangles);
    for (const UVec3 triangle : triangles)
      mesh.indices.emplace_back(corners[triangle.x], corners[triangle.y], corners[triangle.z]);
  }
  return sizes;
}

/// Reads a table of named attributes. With `face_sizes`, each has an item for each of those faces.
void read_named_attributes(const std::optional<Entry>& table, MeshData& mesh,
                           const std::vector<uint32_t>* face_sizes = nullptr) {
  for (const Member& member : table ? table->members() : Value::Members()) {
    const Entry list(member);
    const std::vector<Entry> items =
        list.items(face_sizes != nullptr ? face_sizes->size() : mesh.positions.size(), "values");
    NamedAttribute attribute{member.key, face_sizes != nullptr, !items.empty() && items[0].is_list() ? 3U : 1U};
    for (size_t index = 0; index < items.size(); ++index) {
      const Vec3 value = attribute.channels == 3 ? items[index].as_vector<3>() : Vec3(items[index].as_float());
      for (uint32_t copies = face_sizes != nullptr ? (*face_sizes)[index] - 2 : 1; copies > 0; --copies)
        attribute.values.insert(attribute.values.end(), &value.x, &value.x + attribute.channels);
    }
    mesh.attributes.push_back(std::move(attribute));
  }
}

MeshData take_positions(Object& object, std::string_view key) {
  const Entry positions = object.require(key);
  MeshData data{.positions = read_vectors<3>(positions)};
  if (data.positions.empty()) positions.fail("must not be empty");
  return data;
}

/// Takes the attributes of the vertices, and makes the mesh.
SharedMesh finish_mesh(Object& object, MeshData data) {
  for_each_attribute(data, [&]<typename Vector>(const char* name, std::vector<Vector>& array) {
    array = read_attribute<Vector::length()>(object.take(name), data.positions.size());
  });
  read_named_attributes(object.take("attributes"), data);
  return object.location().with_error_context([&] { return std::make_shared<const Mesh>(std::move(data)); });
}

}  // namespace

void take_fields(Object& object, SharedMesh& mesh, const References& /*references*/) {
  MeshData data = take_positions(object, "positions");
  const std::vector<uint32_t> sizes = read_faces(object.require("indices"), data);
  if (sizes.size() != data.indices.size()) data.polygon_sizes = sizes;
  if (const auto polygons = object.take("polygons"))
    data.polygon_sizes = read_whole_numbers(*polygons, {3, limits::triangles});
  if (const auto creases = object.take("creases")) {
    for (const Entry& crease : creases->items()) {
      const std::vector<Entry> parts = crease.items(3, "numbers: two vertices and a sharpness");
      data.creases.push_back({parts[0].as_whole_number(vertex_numbers(data)),
                              parts[1].as_whole_number(vertex_numbers(data)), parts[2].as_float()});
    }
  }
  read_named_attributes(object.take("face_attributes"), data, &sizes);
  mesh = finish_mesh(object, std::move(data));
}

void take_curves(Object& object, SharedMesh& mesh) {
  MeshData data = take_positions(object, "points");
  auto& [basis, radii, counts] = data.strands;
  if (const auto entry = object.take("basis")) basis = read_value<CurveBasis>(*entry, {}, {}, {});
  if (const Entry entry = object.require("radii"); entry.is_list()) {
    for (const Entry& radius : entry.items()) radii.push_back(radius.as_float());
  } else {
    radii.assign(data.positions.size(), entry.as_float());
  }
  counts = {static_cast<uint32_t>(data.positions.size())};
  if (const auto entry = object.take("counts")) {
    counts = read_whole_numbers(*entry, {1, limits::curve_points});
    if (counts.empty()) entry->fail("must not be empty");
  }
  mesh = finish_mesh(object, std::move(data));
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
    } else if (const auto type = object.take("type")) {
      type->as_choice("type", std::array{std::string_view("curves")});
      take_curves(object, meshes[member.key]);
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
