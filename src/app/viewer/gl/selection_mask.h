#pragma once

#include <unordered_map>

#include "app/viewer/edit/survey.h"
#include "app/viewer/gl/objects.h"

namespace twinray::viewer::gl {

/// The silhouette of the selected shapes. It is rasterised, and so stays sharp while the render is coarse.
class SelectionMask {
 public:
  SelectionMask();

  /// Meshes that the last selection also had are not uploaded again.
  void set_shapes(const Extent& extent);

  bool is_empty() const { return batches_.empty(); }

  /// For a picture of this size. The mask is finer, to smooth the outline.
  const Target& draw(const View& view, Size picture);

 private:
  /// One mesh, and all of its places.
  struct Batch {
    explicit Batch(const MeshData& mesh);

    VertexArray layout;
    Buffer positions, indices, placements;
    GLsizei index_count;
    GLsizei placement_count = 0;
  };

  Program program_;
  Target mask_{GL_R8};
  std::unordered_map<SharedMesh, Batch> batches_;
  Bounds bounds_;
};

}  // namespace twinray::viewer::gl
