#pragma once

#include <span>
#include <vector>

#include "render/kernel/data/labels.h"

namespace twinray {

class Scene;
struct CameraView;

/// The arrays of a kernel::LabelView.
struct FlatLabels {
  std::vector<kernel::ShapeLabels> shapes;
  std::vector<UVec3> faces;
  std::vector<Vec3> positions;
  std::vector<kernel::AdjacentCameras> cameras;
  std::vector<uint32_t> matte_ids;

  /// span_of(array) must give a Span of an array's elements, wherever the kernels are to read them.
  kernel::LabelView view(auto span_of) const {
    return {span_of(shapes), span_of(faces), span_of(positions), span_of(cameras), span_of(matte_ids)};
  }
};

/// Labels the scene's shapes, and poses them and the views' cameras at the next and the last frame. The cameras must
/// not be automatic. Throws InputError.
FlatLabels flatten_labels(const Scene& scene, std::span<const CameraView> views);

/// Returns FlatLabels::matte_ids, which flatten_labels() leaves empty.
std::vector<uint32_t> flatten_matte_ids(const Scene& scene);

}  // namespace twinray
