#pragma once

#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// A shape as a statement gives it, before it has a material.
struct Geometry {
  std::optional<Shape> shape;
  std::optional<MeshFile> file;  ///< A mesh file to read later, in place of `shape`.
  /// The transform from our shape's space to the object space that pbrt gives the shape.
  Affine object_from_shape;

  /// pbrt makes a light of each face of a mesh, and gives each the whole "power". This is the area to divide that power
  /// by. If the faces differ in area, it is their mean, and vertex colours make up for each face's own.
  double light_area = 0;
  /// The mesh's vertex colours scale its emission, as described above.
  bool has_light_weights = false;
};

/// What reading a shape needs to know of the graphics state.
struct ShapeState {
  bool is_reversed;
  bool needs_uvs;
  std::optional<Affine> to_world;  ///< It is present only for a light that is given by its power.
};

/// Reads a Shape statement. Returns nothing for a shape that is ignored with a warning.
std::optional<Geometry> read_shape(const Statement& shape, ShapeState state, const Document& document);

/// Returns how many triangles the statement will give, without making them. It is 0 for a mesh file, which declares its
/// own.
uint64_t count_triangles(const Statement& shape, bool is_reversed);

}  // namespace twinray::io::pbrt
