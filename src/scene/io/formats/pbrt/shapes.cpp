#include "scene/io/formats/pbrt/shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/conversions.h"
#include "scene/io/formats/pbrt/subdivision.h"
#include "scene/io/meshops/revolution.h"

namespace twinray::io::pbrt {
namespace {

/// Subdivision multiplies a few bytes of a file, so it has a limit of its own.
constexpr uint64_t max_subdivided_triangles = 1 << 24;

/// Makes each face of an emissive mesh emit the same power, by a vertex colour that makes up for its area. The
/// triangles of a face must be consecutive.
Geometry with_equal_power(const SharedMesh& mesh, std::span<const uint32_t> face_sizes, const Affine& to_world) {
  std::vector<double> areas;  // For each triangle, this is the area of its face.
  double total = 0;
  double lit_faces = 0;
  for (const uint32_t size : face_sizes) {
    double area = 0;
    for (uint32_t index = 0; index + 2 < size; ++index) {
      const Triangle face = to_world.triangle(mesh->triangle(static_cast<uint32_t>(areas.size() + index)));
      if (face.is_usable()) area += length(face.area_normal()) / 2;
    }
    areas.insert(areas.end(), size - 2, area);
    total += area;
    lit_faces += area > 0 ? 1 : 0;
  }
  const double mean = lit_faces > 0 ? total / lit_faces : 1;
  if (std::ranges::all_of(areas, [&](double area) { return abs(area - mean) < 1e-5 * mean; }))
    return {.shape = mesh, .light_area = mean};

  const MeshData& shared = mesh->data();
  MeshData apart;
  for (uint32_t index = 0; index < areas.size(); ++index) {
    apart.indices.push_back(UVec3(0, 1, 2) + 3 * index);
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t vertex = shared.indices[index][corner];
      apart.positions.push_back(shared.positions[vertex]);
      if (!shared.normals.empty()) apart.normals.push_back(shared.normals[vertex]);
      if (!shared.uvs.empty()) apart.uvs.push_back(shared.uvs[vertex]);
      apart.colors.emplace_back(Rgb(areas[index] > 0 ? static_cast<float>(mean / areas[index]) : 0), 1);
    }
  }
  return {.shape = std::make_shared<const Mesh>(std::move(apart)), .light_area = mean, .has_light_weights = true};
}

class ShapeReader {
 public:
  ShapeReader(const Statement& shape, ShapeState state, const Document& document)
      : shape_(shape),
        state_(state),
        document_(document),
        options_{.format = MeshFormat::ply, .flip_faces = state.is_reversed, .normals_decide_front = true} {}

  Geometry ply() const {
    const MeshFile file{document_.path_of(shape_.require("filename")), options_};
    if (!state_.to_world) return {.file = file};
    Importer& importer = document_.importer();
    PolygonMesh polygons = read_polygons(SourceFile(file.path, importer.access()), options_, importer.warnings());
    claim_triangles(polygons, file, {importer.access(), importer.triangles()});
    return of_faces(std::move(polygons));
  }

  Geometry triangles() const { return of_faces(with_attributes({{0, 0}, {1, 0}, {1, 1}})); }

  Geometry patches() const {
    PolygonMesh mesh = with_attributes({{0, 0}, {1, 0}, {0, 1}, {1, 1}});
    for (size_t first = 0; first < mesh.corners.size(); first += 4) {
      std::swap(mesh.corners[first + 2], mesh.corners[first + 3]);
      const auto position = [&](size_t corner) { return mesh.positions[mesh.corners[first + corner].position]; };
      const Vec3 normal = Triangle{position(0), position(1), position(2)}.area_normal();
      const Vec3 last_side = position(3) - position(0);
      if (abs(dot(normal, last_side)) > 1e-3f * length(normal) * length(last_side)) {
        document_.warn(shape_.location, "bilinear patches that are not flat are drawn as two triangles");
      }
    }
    return of_faces(std::move(mesh));
  }

  Geometry subdivided() {
    PolygonMesh mesh{.positions = shape_.require("P").vectors<3>()};
    add_faces(mesh, 3);
    const uint32_t levels = shape_.integer_or("levels", 3, {0, 12});
    if (mesh.face_sizes.size() > max_subdivided_triangles >> 2 * levels) {
      shape_.location.fail(fmt::format("subdivision would pass its limit of {} triangles", max_subdivided_triangles));
    }
    options_.shading = Shading::smooth;
    return of_faces(subdivide(std::move(mesh), levels));
  }

  Geometry sphere() const {
    const float radius = shape_.checked(Sphere{shape_.number_or("radius", 1)}).radius;
    const auto [bottom, top] = heights(radius);
    if (bottom <= -radius && top >= radius && sweep() >= 360 && !state_.is_reversed) {
      return {Sphere{radius}, {}, {sphere_with_pole_at_z}, 4 * pi * square(radius)};
    }
    return tessellated(zone_of_sphere(radius, bottom, top, sweep()));
  }

  Geometry cylinder() const {
    const auto [bottom, top] = heights(1);
    return tessellated(tube(shape_.number_or("radius", 1), bottom, top, sweep()));
  }

  Geometry disk() const {
    const float radius = shape_.number_or("radius", 1);
    const float inner_radius = shape_.number_or("innerradius", 0);
    const float height = shape_.number_or("height", 0);
    if (inner_radius != 0 || sweep() < 360 || state_.needs_uvs)
      return tessellated(ring(radius, inner_radius, height, sweep()));
    const Affine upright = Affine::rotation({1, 0, 0}, state_.is_reversed ? -90 : 90);
    return {Disk{radius}, {}, {upright.linear, {0, 0, height}}, pi * square(radius)};
  }

 private:
  float sweep() const { return shape_.number_or("phimax", 360); }

  std::pair<float, float> heights(float fallback) const {
    return std::minmax({shape_.number_or("zmin", -fallback), shape_.number_or("zmax", fallback)});
  }

  Geometry tessellated(PolygonMesh polygons) const {
    document_.warn(shape_.location,
                   "cylinders, and spheres and disks that are cut, reversed or mapped, are drawn as triangles");
    const SharedMesh mesh = to_mesh(std::move(polygons), options_);
    double area = 0;  // It is one light, and pbrt takes the area of a round shape before it is transformed.
    for (uint32_t index = 0; state_.to_world && index < mesh->triangle_count(); ++index)
      area += length(mesh->triangle(index).area_normal()) / 2;
    if (state_.to_world && abs(abs(state_.to_world->determinant()) - 1) > 1e-4)
      document_.corrected(correction::pbrt_power);
    return {.shape = mesh, .light_area = area};
  }

  Geometry of_faces(PolygonMesh polygons) const {
    if (!state_.to_world) return {to_mesh(std::move(polygons), options_)};
    const std::vector<uint32_t> sizes = polygons.face_sizes;
    if (sizes.size() > 1) document_.corrected(correction::pbrt_power);
    return with_equal_power(to_mesh(std::move(polygons), options_), sizes, *state_.to_world);
  }

  /// Reads a mesh with its normals and UVs. `default_uvs` are those of each face if the mesh has none, and their count
  /// is the size of a face.
  PolygonMesh with_attributes(const std::vector<Vec2>& default_uvs) const {
    PolygonMesh mesh{.positions = shape_.require("P").vectors<3>()};
    const auto read = [&]<int size>(std::string_view name, std::vector<glm::vec<size, float>>& values) {
      const Parameter* parameter = shape_.find(name);
      if (parameter != nullptr) values = parameter->vectors<size>();
      if (parameter != nullptr && values.size() != mesh.positions.size())
        parameter->fail("must have an item for each position");
    };
    read("N", mesh.normals);
    read("uv", mesh.uvs);
    shape_.accept({"faceIndices"});
    add_faces(mesh, static_cast<uint32_t>(default_uvs.size()));
    if (!mesh.uvs.empty() || !state_.needs_uvs) return mesh;

    mesh.uvs = default_uvs;
    for (size_t index = 0; index < mesh.corners.size(); ++index)
      mesh.corners[index].uv = static_cast<uint32_t>(index % default_uvs.size());
    return mesh;
  }

  /// Reads "indices", which a mesh of one face may leave out.
  void add_faces(PolygonMesh& mesh, uint32_t size) const {
    if (shape_.find("indices") == nullptr && mesh.positions.size() == size) {
      for (uint32_t vertex = 0; vertex < size; ++vertex) mesh.add_corner(vertex);
    } else {
      const Parameter& indices = shape_.require("indices");
      for (const double index : indices.numbers()) {
        if (!(index >= 0 && index < PolygonMesh::none) || index != floor(index))
          indices.fail("must be whole numbers, from 0");
        indices.location.with_error_context([&] { mesh.add_corner(static_cast<uint32_t>(index)); });
      }
      if (mesh.corners.size() % size != 0) indices.fail(fmt::format("must have {} numbers for each face", size));
    }
    mesh.face_sizes.assign(mesh.corners.size() / size, size);
  }

  const Statement& shape_;
  ShapeState state_;
  const Document& document_;
  MeshOptions options_;
};

}  // namespace

std::optional<Geometry> read_shape(const Statement& shape, ShapeState state, const Document& document) {
  ShapeReader reader(shape, state, document);
  const std::string& type = shape.words.front();
  if (type == "plymesh") return reader.ply();
  if (type == "trianglemesh") return reader.triangles();
  if (type == "bilinearmesh") return reader.patches();
  if (type == "loopsubdiv") return reader.subdivided();
  if (type == "sphere") return reader.sphere();
  if (type == "cylinder") return reader.cylinder();
  if (type == "disk") return reader.disk();
  document.warn(shape.location, fmt::format("{} is ignored", shape.describe()));
  shape.accept_all();
  return std::nullopt;
}

uint64_t count_triangles(const Statement& shape, bool is_reversed) {
  const std::string& type = shape.words.front();
  if (type == "trianglemesh" || type == "bilinearmesh" || type == "loopsubdiv") {
    const Parameter* indices = shape.find("indices");
    const uint64_t corners = indices != nullptr ? indices->count() : 4;
    if (type != "loopsubdiv") return type == "trianglemesh" ? corners / 3 : corners / 2;
    return min(corners / 3 << 2 * shape.integer_or("levels", 3, {0, 12}), max_subdivided_triangles);
  }
  static const uint64_t in_sphere = 2 * zone_of_sphere(1, -1, 1).face_sizes.size();
  static const uint64_t in_tube = 2 * tube(1, 0, 1).face_sizes.size();
  if (type != "sphere") return type == "cylinder" ? in_tube : 0;
  const float radius = shape.number_or("radius", 1);
  const bool is_cut = abs(shape.number_or("zmin", radius)) < radius || abs(shape.number_or("zmax", radius)) < radius ||
                      shape.number_or("phimax", 360) < 360;
  return is_cut || is_reversed ? in_sphere : 0;
}

}  // namespace twinray::io::pbrt
