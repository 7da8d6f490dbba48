// COLMAP's text model, which Gaussian splatting starts from too.

#pragma once

#include <map>
#include <span>

#include "app/session/datasets/dataset.h"
#include "base/image/color/tone_map.h"
#include "base/image/image.h"

namespace twinray {

/// A surface point that one image sees at the centre of a pixel.
struct SeedPoint {
  glm::uvec2 pixel;
  Vec3 position;
  Rgb8 color;
};

/// Chooses one image's share of about 100,000 points, evenly among the pixels whose instance id is not 0.
std::vector<SeedPoint> choose_seed_points(const Image& image, const Display& display, std::span<const Vec3> positions,
                                          std::span<const uint32_t> instance_ids, size_t image_count);

/// Throws InputError if COLMAP has no such camera model.
void check_colmap_projection(Projection projection);

/// Returns the contents of cameras.txt, images.txt and points3D.txt, by name. There is a list of points for each image.
std::map<std::string, std::string> colmap_model(const Dataset& dataset, std::span<const std::vector<SeedPoint>> points);

}  // namespace twinray
