#include "scene/io/formats/mitsuba/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scene/elements/needs_uvs.h"
#include "scene/io/common/conversions.h"
#include "scene/io/common/messages.h"
#include "scene/io/formats/mitsuba/curves.h"
#include "scene/io/formats/mitsuba/transform.h"
#include "scene/io/meshops/revolution.h"

namespace twinray::io::mitsuba {
namespace {

/// Mitsuba's rectangle and cube span -1 to 1.
constexpr float canonical_side = 2;

/// Returns a cube with Mitsuba's UVs. Each face is given by its normal and the directions of U and V.
PolygonMesh mapped_cube() {
  constexpr Vec3 x(1, 0, 0);
  constexpr Vec3 y(0, 1, 0);
  constexpr Vec3 z(0, 0, 1);
  PolygonMesh mesh;
  for (const auto& [normal, along_u, along_v] :
       {std::array{-y, z, x}, {y, -x, -z}, {x, y, -z}, {z, y, x}, {-x, y, z}, {-z, -y, x}}) {
    for (const Vec2 uv : {Vec2(0, 1), Vec2(1, 1), Vec2(1, 0), Vec2(0, 0)}) {
      mesh.positions.push_back(normal + along_u * (2 * uv.x - 1) + along_v * (2 * uv.y - 1));
      mesh.uvs.push_back(uv);
      mesh.add_corner(static_cast<uint32_t>(mesh.positions.size() - 1));
    }
    mesh.face_sizes.push_back(4);
  }
  return mesh;
}

/// Returns a disk with Mitsuba's UVs: U is the distance from the centre, and V the angle in turns.
PolygonMesh mapped_disk() {
  PolygonMesh mesh = ring(1, 0, 0);
  for (Vec2& uv : mesh.uvs) uv = {1 - uv.y, uv.x};
  return mesh;
}

/// Returns the name of the mesh attribute that a shape's textures take as its colours, if they name one.
std::string color_attribute_of(const Element& shape) {
  for (const Element& texture : shape.descendants_of_type("mesh_attribute")) {
    if (std::string name = texture.string_or("name", ""); name == "vertex_color" || name == "face_color") return name;
  }
  return {};
}

class ShapeReader {
 public:
  ShapeReader(const Element& shape, MaterialId material, Importer& importer)
      : shape_(shape),
        importer_(importer),
        to_world_(read_to_world(shape)),
        is_flipped_(shape.boolean_or("flip_normals", false)),
        node_{.name = shape.id(), .material = material} {}

  /// The shape's type must be one of `types`.
  NodeId read() {
    const std::string type = shape_.type();
    if (type == "obj") return read_mesh(MeshFormat::obj);
    if (type == "ply") return read_mesh(MeshFormat::ply);
    if (type == "serialized") return read_mesh(MeshFormat::serialized);
    if (type == "cylinder") return read_cylinder();
    if (type == "linearcurve") return read_strands(CurveBasis::linear);
    if (type == "bsplinecurve") return read_strands(CurveBasis::uncapped_bspline);
    if (type == "rectangle") return read_flat(Quad{Vec2(canonical_side)});
    if (type == "disk") return read_disk();
    return type == "cube" ? read_cube() : read_sphere();
  }

  static constexpr std::array<std::string_view, 10> types{"linearcurve", "bsplinecurve", "obj",  "ply",  "serialized",
                                                          "cylinder",    "rectangle",    "disk", "cube", "sphere"};

 private:
  NodeId read_mesh(MeshFormat format) {
    const Element filename = shape_.required_property("filename");
    const MeshOptions options{
        .format = format,
        .shading = shape_.boolean_or("face_normals", false) ? Shading::flat : Shading::smooth,
        .flip_v = shape_.boolean_or("flip_tex_coords", format == MeshFormat::obj),
        .flip_faces = is_flipped_,
        .flip_faces_without_normals = to_world_.determinant() < 0,  // Mitsuba moves the corners, and keeps their order.
        .has_linear_colors = true,
        .shape_index = static_cast<uint32_t>(
            format == MeshFormat::serialized ? shape_.integer_or("shape_index", 0, {0, 1 << 30}) : 0),
        .color_attribute = color_attribute_of(shape_)};
    shape_.accept({"collapse"});
    const NodeId id = add_node();
    importer_.attach_mesh(id, filename.file_path("value"), options);
    return id;
  }

  /// Mitsuba transforms the points of curves, but not their radii.
  NodeId read_strands(CurveBasis basis) {
    const Element filename = shape_.required_property("filename");
    const std::filesystem::path path = filename.file_path("value");
    importer_.add_dependency(path);
    node_.shape = read_curves(SourceFile(path, importer_.access()), basis, std::exchange(to_world_, {}));
    return add_node();
  }

  NodeId read_flat(Shape shape) {
    // Exchanging Y and Z lays our shape in XY, with its front towards +Z and V along +Y.
    node_.shape = std::move(shape);
    return add_node({.linear = {DVec3(1, 0, 0), DVec3(0, 0, is_flipped_ ? -1 : 1), DVec3(0, 1, 0)}});
  }

  NodeId read_disk() { return uses_uvs(node_.material) ? add_mapped(mapped_disk()) : read_flat(Disk{}); }

  NodeId read_cube() {
    if (uses_uvs(node_.material)) return add_mapped(mapped_cube());
    if (!is_flipped_) {
      node_.shape = Box{Vec3(canonical_side)};
      return add_node();
    }
    // A box faces outwards under any transform, so this one is made of six walls.
    for (const Pose& wall :
         {Pose{{0, -1, 0}, {0, 0, 0}}, Pose{{0, 1, 0}, {180, 0, 0}}, Pose{{0, 0, -1}, {90, 0, 0}},
          Pose{{0, 0, 1}, {-90, 0, 0}}, Pose{{1, 0, 0}, {0, 0, 90}}, Pose{{-1, 0, 0}, {0, 0, -90}}}) {
      node_.children.push_back(
          importer_.add_node({.transform = wall, .shape = Quad{Vec2(canonical_side)}}, shape_.location()));
    }
    return add_node();
  }

  NodeId read_sphere() {
    const Sphere sphere = shape_.checked(Sphere{static_cast<float>(shape_.number_or("radius", 1))});
    if (is_flipped_)
      return add_tessellated(zone_of_sphere(sphere.radius, -sphere.radius, sphere.radius), true,
                             {.translation = point_or("center", DVec3(0))});
    node_.shape = sphere;
    return add_node({.linear = sphere_with_pole_at_z, .translation = point_or("center", DVec3(0))});
  }

  NodeId read_cylinder() {
    const DVec3 start = point_or("p0", DVec3(0));
    const DVec3 axis = point_or("p1", {0, 0, 1}) - start;
    if (axis == DVec3(0)) shape_.fail("a cylinder's ends must differ");
    const DVec3 z = glm::normalize(axis);
    const DVec3 x = glm::normalize(glm::cross(abs(z.y) < 0.9 ? DVec3(0, 1, 0) : DVec3(0, 0, -z.y), z));
    const auto radius = static_cast<float>(shape_.number_or("radius", 1));
    return add_tessellated(tube(radius, 0, 1), false, {{x, glm::cross(z, x), axis}, start});
  }

  bool uses_uvs(std::optional<MaterialId> id) const {
    if (!id) return false;
    const Material& material = importer_.material(*id);
    const auto* mix = std::get_if<Mix>(&material.bsdf_params);
    return needs_uvs(material) || (mix != nullptr && (uses_uvs(mix->first) || uses_uvs(mix->second)));
  }

  NodeId add_mapped(PolygonMesh polygons) {
    shape_.corrected(correction::mitsuba_uvs);
    node_.shape = to_mesh(std::move(polygons), {.flip_v = false, .flip_faces = is_flipped_});
    return add_node();
  }

  DVec3 point_or(std::string_view name, DVec3 fallback) const {
    const auto point = shape_.property(name);
    return point ? point->vector() : fallback;
  }

  NodeId add_tessellated(PolygonMesh polygons, bool flip_v, const Affine& object_from_shape) {
    shape_.warn("cylinders, and spheres with flipped normals, are drawn as triangles");
    node_.shape = to_mesh(std::move(polygons), {.flip_v = flip_v, .flip_faces = is_flipped_});
    return add_node(object_from_shape);
  }

  NodeId add_node(const Affine& object_from_shape = {}) {
    const Affine transform = to_world_ * object_from_shape;
    node_.transform = glm::mat4(transform.to_matrix());
    const Material& material = importer_.material(node_.material.value());
    // Mitsuba's grids are in world space.
    if (material.medium && material.medium->has_grids() && transform != Affine()) {
      Material own = material;
      own.medium->move_grids(inverse_of(transform, shape_.location()));
      node_.material = importer_.add_material(std::move(own), shape_.location());
    }
    return importer_.add_node(std::move(node_), shape_.location());
  }

  const Element& shape_;
  Importer& importer_;
  Affine to_world_;
  bool is_flipped_;
  Node node_;
};

}  // namespace

std::vector<NodeId> Shapes::read_children(const Element& parent) {
  const Importer::NestingGuard guard(importer_, parent.location());
  std::vector<NodeId> nodes;
  for (const Element& shape : parent.children("shape")) {
    if (const auto node = read(shape)) nodes.push_back(*node);
  }
  return nodes;
}

NodeId Shapes::prototype_of(const Element& group) {
  const auto [entry, is_new] = groups_.try_emplace(group);
  if (is_new)
    entry->second = importer_.add_node({.name = group.id(), .children = read_children(group)}, group.location());
  if (!entry->second) group.fail(fmt::format("the shape {} contains itself", quote(group.id())));
  return *entry->second;
}

std::optional<NodeId> Shapes::read(const Element& shape) {
  const std::string type = shape.type();
  if (type == "merge") return prototype_of(shape);
  if (type == "shapegroup") {
    prototype_of(shape);
    return std::nullopt;
  }
  if (type == "instance") {
    const auto group = shape.child("shape");
    if (!group || group->type() != "shapegroup") shape.fail("an instance needs a reference to a shape group");
    return importer_.add_node({.name = shape.id(),
                               .transform = glm::mat4(read_to_world(shape).to_matrix()),
                               .instance = prototype_of(*group)},
                              shape.location());
  }

  if (std::ranges::count(ShapeReader::types, type) == 0) {
    shape.ignore();
    return std::nullopt;
  }

  const NodeId surface = ShapeReader(shape, materials_.material_of(shape), importer_).read();
  const std::optional<MaterialId> emitter = materials_.separate_emitter_of(shape);
  if (!emitter) return surface;
  return importer_.add_node({.name = shape.id(), .children = {surface, ShapeReader(shape, *emitter, importer_).read()}},
                            shape.location());
}

}  // namespace twinray::io::mitsuba
