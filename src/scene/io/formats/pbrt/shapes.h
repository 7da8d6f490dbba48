#pragma once

#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// A shape as a statement gives it, before it has a material.
struct Geometry {
  std::optional<Shape> shape;
  std::optional<MeshFile> file;  ///< In place of the shape.
  Affine theirs_from_ours;

  /// pbrt makes a light of each face of a mesh, and gives each the whole `power`. This is the area to divide that by.
  /// If the faces differ, it is their mean, and the vertex colours make up for each face's own.
  double light_area = 0;
  bool has_light_weights = false;
};

struct ShapeState {
  bool is_reversed;
  bool needs_uvs;
  std::optional<Affine> to_world;  ///< Only for a light that is given by its power.
};

/// Absent for a shape that is ignored with a warning.
std::optional<Geometry> read_shape(const Statement& shape, ShapeState state, const Document& document);

/// How many triangles the statement will give, without making them. 0 for a file, which declares its own.
uint64_t count_triangles(const Statement& shape, bool is_reversed);

}  // namespace twinray::io::pbrt
