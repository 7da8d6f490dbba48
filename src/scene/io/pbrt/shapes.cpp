#include "scene/io/pbrt/shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/conversions.h"
#include "scene/io/pbrt/subdivision.h"
#include "scene/io/revolution.h"

namespace twinray::io::pbrt {
namespace {

/// Subdivision multiplies a few bytes of a file, so it has a limit of its own.
constexpr uint64_t most_subdivided_triangles = 1 << 24;

class ShapeReader {
 public:
  ShapeReader(const Statement& shape, ShapeState state, const Document& document)
      : shape_(shape),
        state_(state),
        document_(document),
        options_{.format = MeshFormat::ply, .flip_faces = state.is_reversed, .normals_decide_front = true} {}

  Geometry ply() const { return {.file = MeshFile{document_.path_of(shape_.require("filename")), options_}}; }

  Geometry triangles() const { return {to_mesh(with_attributes({{0, 0}, {1, 0}, {1, 1}}), options_)}; }

  Geometry patches() const {
    PolygonMesh mesh = with_attributes({{0, 0}, {1, 0}, {0, 1}, {1, 1}});
    for (size_t first = 0; first < mesh.corners.size(); first += 4) {
      std::swap(mesh.corners[first + 2], mesh.corners[first + 3]);
      const auto position = [&](size_t corner) { return mesh.positions[mesh.corners[first + corner].position]; };
      const Vec3 normal = Triangle{position(0), position(1), position(2)}.area_normal();
      const Vec3 last_side = position(3) - position(0);
      if (abs(dot(normal, last_side)) > 1e-3f * length(normal) * length(last_side)) {
        document_.warn(shape_.place, "bilinear patches that are not flat are drawn as two triangles");
      }
    }
    return {to_mesh(std::move(mesh), options_)};
  }

  Geometry subdivided() {
    PolygonMesh mesh{.positions = shape_.require("P").vectors<3>()};
    add_faces(mesh, 3);
    const uint32_t levels = shape_.integer_or("levels", 3, {0, 12});
    if (mesh.face_sizes.size() > most_subdivided_triangles >> 2 * levels) {
      shape_.place.fail(fmt::format("subdivision would pass its limit of {} triangles", most_subdivided_triangles));
    }
    options_.shading = Shading::smooth;
    return {to_mesh(subdivide(std::move(mesh), levels), options_)};
  }

  Geometry sphere() const {
    const float radius = shape_.checked(Sphere{shape_.number_or("radius", 1)}).radius;
    const auto [bottom, top] = heights(radius);
    if (bottom <= -radius && top >= radius && sweep() >= 360 && !state_.is_reversed) {
      return {Sphere{radius}, {}, {sphere_with_pole_at_z}};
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
    return {Disk{radius}, {}, {upright.linear, {0, 0, height}}};
  }

 private:
  float sweep() const { return shape_.number_or("phimax", 360); }

  std::pair<float, float> heights(float fallback) const {
    return std::minmax({shape_.number_or("zmin", -fallback), shape_.number_or("zmax", fallback)});
  }

  Geometry tessellated(PolygonMesh polygons) const {
    document_.warn(shape_.place,
                   "cylinders, and spheres and disks that are cut, reversed or mapped, are drawn as triangles");
    return {to_mesh(std::move(polygons), options_)};
  }

  /// A face has as many corners as there are UVs for a mesh that has none.
  PolygonMesh with_attributes(const std::vector<Vec2>& usual_uvs) const {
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
    add_faces(mesh, static_cast<uint32_t>(usual_uvs.size()));
    if (!mesh.uvs.empty() || !state_.needs_uvs) return mesh;

    mesh.uvs = usual_uvs;
    for (size_t index = 0; index < mesh.corners.size(); ++index)
      mesh.corners[index].uv = static_cast<uint32_t>(index % usual_uvs.size());
    return mesh;
  }

  /// A mesh of one face needs no indices.
  void add_faces(PolygonMesh& mesh, uint32_t size) const {
    if (shape_.find("indices") == nullptr && mesh.positions.size() == size) {
      for (uint32_t vertex = 0; vertex < size; ++vertex) mesh.add_corner(vertex);
    } else {
      const Parameter& indices = shape_.require("indices");
      for (const double index : indices.numbers()) {
        if (!(index >= 0 && index < PolygonMesh::none) || index != floor(index))
          indices.fail("must be whole numbers, from 0");
        indices.place.blame([&] { mesh.add_corner(static_cast<uint32_t>(index)); });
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
  document.warn(shape.place, fmt::format("{} is ignored", shape.describe()));
  shape.accept_all();
  return std::nullopt;
}

double area_of(const Geometry& geometry, const Affine& to_world, Importer& importer) {
  const Shape shape = geometry.file ? importer.read_meshes({&*geometry.file, 1}).front() : geometry.shape.value();
  // pbrt, too, takes the area of a round shape before it is transformed.
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return 4 * pi * square(sphere->radius);
  if (const auto* disk = std::get_if<Disk>(&shape)) return pi * square(disk->radius);
  const Mesh& mesh = *std::get<SharedMesh>(shape);
  double area = 0;
  for (uint32_t index = 0; index < mesh.triangle_count(); ++index) {
    if (const Triangle face = to_world.triangle(mesh.triangle(index)); face.is_usable())
      area += length(face.area_normal()) / 2;
  }
  return area;
}

}  // namespace twinray::io::pbrt
