#pragma once

#include "scene/io/pbrt/document.h"

namespace twinray::io::pbrt {

/// A shape as a statement gives it, before it has a material.
struct Geometry {
  std::optional<Shape> shape;
  std::optional<MeshFile> file;  ///< In place of the shape.
  Affine theirs_from_ours;
};

struct ShapeState {
  bool is_reversed;
  bool needs_uvs;
};

/// Absent for a shape that is ignored with a warning.
std::optional<Geometry> read_shape(const Statement& shape, ShapeState state, const Document& document);

/// In the world. It reads the geometry's file, if it has one.
double area_of(const Geometry& geometry, const Affine& to_world, Importer& importer);

}  // namespace twinray::io::pbrt
