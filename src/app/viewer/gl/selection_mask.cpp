#include "app/viewer/gl/selection_mask.h"

#include <glm/common.hpp>

#include "embedded/mask_frag.h"
#include "embedded/mask_vert.h"

namespace twinray::viewer::gl {
namespace {

template <typename T>
void fill(GLenum role, const Buffer& buffer, const std::vector<T>& items) {
  glBindBuffer(role, buffer.name());
  glBufferData(role, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(), GL_STATIC_DRAW);
}

}  // namespace

SelectionMask::Batch::Batch(const MeshData& mesh) {
  glBindVertexArray(layout.name());
  if (mesh.strands.counts.empty()) {
    fill(GL_ELEMENT_ARRAY_BUFFER, indices, mesh.indices);
    index_count = static_cast<GLsizei>(3 * mesh.indices.size());
  } else {
    std::vector<uint32_t> ends;
    for (uint32_t first = 0; const uint32_t count : mesh.strands.counts) {
      for (uint32_t point = first + 1; point < first + count; ++point) ends.insert(ends.end(), {point - 1, point});
      first += count;
    }
    fill(GL_ELEMENT_ARRAY_BUFFER, indices, ends);
    index_count = static_cast<GLsizei>(ends.size());
    point_count = static_cast<GLsizei>(mesh.positions.size());
  }
  fill(GL_ARRAY_BUFFER, positions, mesh.positions);
  glEnableVertexAttribArray(0);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);

  glBindBuffer(GL_ARRAY_BUFFER, placements.name());
  for (GLuint column = 0; column < 4; ++column) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* offset = reinterpret_cast<const void*>(column * sizeof(glm::vec4));
    glEnableVertexAttribArray(1 + column);
    glVertexAttribPointer(1 + column, 4, GL_FLOAT, GL_FALSE, sizeof(glm::mat4), offset);
    glVertexAttribDivisor(1 + column, 1);
  }
}

SelectionMask::SelectionMask() : program_(embedded::mask_vert, embedded::mask_frag) {}

void SelectionMask::set_shapes(const SubtreeGeometry& geometry) {
  auto earlier = std::exchange(batches_, {});
  for (const auto& [mesh, placements] : geometry.shapes) {
    batches_.insert(earlier.extract(mesh));
    if (!batches_.contains(mesh)) batches_.emplace(mesh, mesh->data());

    std::vector<glm::mat4> matrices;
    matrices.reserve(placements.size());
    for (const Affine& placement : placements) matrices.emplace_back(placement.to_matrix());
    Batch& batch = batches_.at(mesh);
    fill(GL_ARRAY_BUFFER, batch.placements, matrices);
    batch.placement_count = static_cast<GLsizei>(matrices.size());
  }
  bounds_ = geometry.bounds;
}

const RenderTarget& SelectionMask::draw(const View& view, Size image_size) {
  mask_.resize(glm::min(2 * image_size, max_texture_size()));
  mask_.bind(mask_.size());
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);

  const float reach = length(bounds_.center() - Vec3(view.position)) + length(bounds_.size());
  glPointSize(4);
  program_.use();
  program_.set("camera_position", Vec3(view.position));
  program_.set("camera_forward", Vec3(view.forward));
  program_.set("camera_right", Vec3(view.right));
  program_.set("camera_up", Vec3(view.up));
  program_.set("camera_shift", Vec3(view.shift));
  program_.set("is_orthographic", view.is_orthographic ? 1 : 0);
  program_.set("near", 1e-4f * reach);
  for (const auto& [mesh, batch] : batches_) {
    glBindVertexArray(batch.layout.name());
    glDrawElementsInstanced(batch.point_count > 0 ? GL_LINES : GL_TRIANGLES, batch.index_count, GL_UNSIGNED_INT,
                            nullptr, batch.placement_count);
    glDrawArraysInstanced(GL_POINTS, 0, batch.point_count, batch.placement_count);
  }
  return mask_;
}

}  // namespace twinray::viewer::gl
