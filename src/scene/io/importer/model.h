#pragma once

#include "scene/io/formats/obj/library.h"
#include "scene/io/importer/importer.h"

// An OBJ or PLY file as a whole, with its groups and its materials, rather than as another format's shape.

namespace twinray::io {

struct Model {
  struct Piece {
    PolygonMesh::Part part;
    SharedMesh mesh;
  };

  std::vector<Piece> pieces;
  MaterialLibrary library;
  Vec3 origin{0};  ///< Where the meshes' own origin lies in the file's space.
};

/// Reads them as read_mesh_files() does.
std::vector<Model> read_models(std::span<const MeshFile> files, const MeshReading& reading, Warnings& warnings);

/// The node, with the model as its shape or, if that has several pieces, as its children.
Node add_parts(const Model& model, Node node, Importer& importer);

}  // namespace twinray::io
