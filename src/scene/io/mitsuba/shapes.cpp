#include "scene/io/mitsuba/shapes.h"

#include <fmt/format.h>

#include "scene/io/mitsuba/transform.h"

namespace twinray::io::mitsuba {
namespace {

/// Mitsuba's rectangle and cube span -1 to 1.
constexpr float side = 2;

class ShapeReader {
 public:
  ShapeReader(const Element& shape, Materials& materials, Importer& importer)
      : shape_(shape),
        importer_(importer),
        to_world_(read_to_world(shape)),
        is_flipped_(shape.boolean_or("flip_normals", false)),
        node_{.name = shape.id(), .material = materials.material_of(shape)} {}

  NodeId read_mesh(MeshFormat format) {
    const auto filename = shape_.property("filename");
    if (!filename) shape_.fail(fmt::format("{} needs the property \"filename\"", shape_.describe()));
    const MeshOptions options{.format = format,
                              .shading = shape_.boolean_or("face_normals", false) ? Shading::flat : Shading::smooth,
                              .flip_v = shape_.boolean_or("flip_tex_coords", format == MeshFormat::obj),
                              .flip_faces = is_flipped_};
    const NodeId id = add_node();
    importer_.attach_mesh(id, filename->place().resolve(filename->required_attribute("value")), options);
    return id;
  }

  NodeId read_flat(Shape shape) {
    // Exchanging Y and Z lays our shape in XY, with its front towards +Z and V along +Y.
    node_.shape = std::move(shape);
    return add_node({.linear = {DVec3(1, 0, 0), DVec3(0, 0, is_flipped_ ? -1 : 1), DVec3(0, 1, 0)}});
  }

  NodeId read_cube() {
    if (!is_flipped_) {
      node_.shape = Box{Vec3(side)};
      return add_node();
    }
    // A box faces outwards under any transform, so this one is made of six walls.
    for (const Pose& wall :
         {Pose{{0, -1, 0}, {0, 0, 0}}, Pose{{0, 1, 0}, {180, 0, 0}}, Pose{{0, 0, -1}, {90, 0, 0}},
          Pose{{0, 0, 1}, {-90, 0, 0}}, Pose{{1, 0, 0}, {0, 0, 90}}, Pose{{-1, 0, 0}, {0, 0, -90}}}) {
      node_.children.push_back(importer_.add_node({.transform = wall, .shape = Quad{Vec2(side)}}, shape_.place()));
    }
    return add_node();
  }

  NodeId read_sphere() {
    if (is_flipped_) shape_.warn("\"flip_normals\" is ignored on spheres");
    node_.shape = shape_.checked(Sphere{static_cast<float>(shape_.number_or("radius", 1))});
    const auto center = shape_.property("center");
    // Its pole is +Z, and its U starts at +X.
    return add_node({.linear = {DVec3(0, -1, 0), DVec3(0, 0, 1), DVec3(-1, 0, 0)},
                     .translation = center ? center->vector() : DVec3(0)});
  }

 private:
  NodeId add_node(const Affine& theirs_from_ours = {}) {
    node_.transform = glm::mat4((to_world_ * theirs_from_ours).to_matrix());
    return importer_.add_node(std::move(node_), shape_.place());
  }

  const Element& shape_;
  Importer& importer_;
  Affine to_world_;
  bool is_flipped_;
  Node node_;
};

}  // namespace

std::optional<NodeId> read_shape(const Element& shape, Materials& materials, Importer& importer) {
  const std::string type = shape.type();
  const auto reader = [&] { return ShapeReader(shape, materials, importer); };
  if (type == "obj") return reader().read_mesh(MeshFormat::obj);
  if (type == "ply") return reader().read_mesh(MeshFormat::ply);
  if (type == "rectangle") return reader().read_flat(Quad{Vec2(side)});
  if (type == "disk") return reader().read_flat(Disk{});
  if (type == "cube") return reader().read_cube();
  if (type == "sphere") return reader().read_sphere();
  shape.ignore();
  return std::nullopt;
}

}  // namespace twinray::io::mitsuba
