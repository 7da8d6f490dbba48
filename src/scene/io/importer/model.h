#pragma once

#include "scene/io/formats/obj/library.h"
#include "scene/io/importer/importer.h"

// A model is an OBJ, PLY, STL or OFF file read as a whole, with its groups and materials, rather than as another
// format's shape.

namespace twinray::io {

struct Model {
  struct Piece {
    PolygonMesh::Part part;
    SharedMesh mesh;
  };

  std::vector<Piece> pieces;
  MaterialLibrary library;
  Vec3 origin{0};  ///< The position of the meshes' own origin in the file's space.
};

/// Reads models in parallel. The warnings and the first error follow the order of the files, not the schedule.
std::vector<Model> read_models(std::span<const MeshFile> files, const MeshReadContext& context, Warnings& warnings);

/// Returns the node with the model as its shape or, if the model has several pieces, as its children.
Node add_parts(const Model& model, Node node, Importer& importer);

}  // namespace twinray::io
