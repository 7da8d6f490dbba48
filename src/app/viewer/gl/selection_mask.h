#pragma once

#include <unordered_map>

#include "app/viewer/edit/scene_queries.h"
#include "app/viewer/gl/objects.h"

namespace twinray::viewer::gl {

/// The silhouette of the selected shapes. It is rasterised, and so stays sharp while the render is coarse.
class SelectionMask {
 public:
  SelectionMask();

  /// Sets the selected geometry. Meshes that the last selection also had are not uploaded again.
  void set_shapes(const SubtreeGeometry& geometry);

  bool is_empty() const { return batches_.empty(); }

  /// Draws the mask for an image of this size. The mask is supersampled, to smooth the outline.
  const RenderTarget& draw(const View& view, Size image_size);

 private:
  /// One mesh and the transforms of its instances.
  struct Batch {
    explicit Batch(const MeshData& mesh);

    VertexArray layout;
    Buffer positions, indices, placements;
    GLsizei index_count = 0;
    GLsizei point_count = 0;  ///< Only curves have any. They are drawn as lines through their control points.
    GLsizei placement_count = 0;
  };

  Program program_;
  RenderTarget mask_{GL_R8};
  std::unordered_map<SharedMesh, Batch> batches_;
  Bounds bounds_;
};

}  // namespace twinray::viewer::gl
