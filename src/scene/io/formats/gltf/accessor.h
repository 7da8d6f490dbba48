#pragma once

#include "scene/io/formats/gltf/document.h"

namespace twinray::io::gltf {

/// The elements of an accessor, converted to floats and stored one after another.
struct AccessorData {
  uint32_t width = 1;  ///< The number of components in an element.
  std::vector<float> values;

  size_t count() const { return values.size() / width; }

  /// Returns one element. Components that it lacks are 1.
  template <int size>
  glm::vec<size, float> at(size_t index) const {
    glm::vec<size, float> vector(1);
    for (int i = 0; i < min(size, static_cast<int>(width)); ++i) vector[i] = values[index * width + i];
    return vector;
  }

  template <int size>
  std::vector<glm::vec<size, float>> vectors() const {
    std::vector<glm::vec<size, float>> all(count());
    for (size_t index = 0; index < all.size(); ++index) all[index] = at<size>(index);
    return all;
  }
};

/// Reads an accessor of any component type, which may be interleaved or sparse. Fails before it allocates if the file
/// cannot hold what is claimed, or if the number of components is not within `widths`.
AccessorData read_accessor(const Document& document, const json::Entry& reference, const Range& widths);

std::vector<uint32_t> read_indices(const Document& document, const json::Entry& reference);

/// Scales integers to the range from -1 or 0 to 1, if the accessor is "normalized".
void apply_normalization(const Item& accessor, std::span<float> values);

}  // namespace twinray::io::gltf
