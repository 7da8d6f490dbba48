#include "scene/query/motion_keys.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "base/error.h"

namespace twinray {
namespace {

/// With two segments or more, the middle of the exposure is a key.
constexpr uint32_t min_segments = 2;
constexpr uint32_t max_segments = 256;

/// A light has no shape, so the error of its motion is measured on this box.
constexpr Bounds light_proxy_bounds{Vec3(-1), Vec3(1)};

MotionKey key_of(const Affine& transform) { return {rows_of(transform.linear), transform.translation}; }

Affine affine_of(const MotionKey& key) {
  return {glm::transpose(glm::dmat3(key.linear.x, key.linear.y, key.linear.z)), key.origin};
}

/// Bounds the rounding error of transforming any point of the box by the key.
float rounding_error_bound(const MotionKey& key, const Bounds& local_bounds) {
  return 8 * unit_roundoff * max_component(key.linear.magnitudes() * Vec3(local_bounds.reach()) + abs(key.origin));
}

class KeyFinder {
 public:
  KeyFinder(const Trajectory& trajectory, const Bounds& local_bounds, const Shutter& shutter)
      : trajectory_(trajectory), local_bounds_(local_bounds), shutter_(shutter) {}

  /// Doubles the number of segments until the keys are close enough. Returns no keys if the object is static.
  std::vector<MotionKey> find() const {
    std::vector<MotionKey> keys = keys_of(min_segments);
    while (keys.size() <= max_segments && !are_close_enough(keys)) keys = keys_of(2 * (keys.size() - 1));
    if (std::ranges::adjacent_find(keys, std::not_equal_to()) == keys.end()) return {};

    for (const MotionKey& key : keys) {
      if (!(affine_of(key).bounds(local_bounds_).reach() <= limits::coordinate) ||
          !is_finite(rounding_error_bound(key, local_bounds_))) {
        throw InputError(fmt::format("something moves past the limit of {:g} from the origin while the shutter is open",
                                     limits::coordinate));
      }
    }
    return keys;
  }

 private:
  std::vector<MotionKey> keys_of(size_t segments) const {
    std::vector<MotionKey> keys(segments + 1);
    for (size_t key = 0; key <= segments; ++key)
      keys[key] = key_of(trajectory_.at(shutter_.at(static_cast<double>(key) / static_cast<double>(segments))));
    return keys;
  }

  /// Whether interpolating the keys stays within the tolerance. It probes at the golden section of each step, so that a
  /// rotation by whole turns cannot alias with the probes.
  bool are_close_enough(std::span<const MotionKey> keys) const {
    const auto segments = static_cast<uint32_t>(keys.size() - 1);
    const uint32_t probes = max(segments, 8U);
    for (uint32_t probe = 0; probe < probes; ++probe) {
      const double time = (probe + 0.381966) / probes;
      const auto segment = static_cast<uint32_t>(time * segments);
      const double fraction = time * segments - segment;
      const Affine from = affine_of(keys[segment]);
      const Affine to = affine_of(keys[segment + 1]);
      const Affine exact = trajectory_.at(shutter_.at(time));
      const Affine error{from.linear + (to.linear - from.linear) * fraction - exact.linear,
                         from.translation + (to.translation - from.translation) * fraction - exact.translation};
      const float tolerance =
          max_component(exact.bounds(local_bounds_).size()) / 1000 + rounding_error_bound(keys[segment], local_bounds_);
      if (error.bounds(local_bounds_).reach() > tolerance) return false;
    }
    return true;
  }

  const Trajectory& trajectory_;
  Bounds local_bounds_;
  Shutter shutter_;
};

[[noreturn]] void fail_with_too_many_keys() {
  throw InputError(
      fmt::format("motion blur needs more than the limit of {} keys; try a shorter shutter", limits::motion_keys));
}

}  // namespace

std::vector<std::vector<MotionKey>> find_motion_keys(const Placements& placements, const Shutter& shutter) {
  const size_t shapes = placements.shapes.size();
  std::vector<std::vector<MotionKey>> keys(shapes + placements.lights.size());
  std::atomic<uint64_t> count = 0;
  tbb::parallel_for(size_t{0}, keys.size(), [&](size_t index) {
    const auto& trajectory =
        index < shapes ? placements.shapes[index].trajectory : placements.lights[index - shapes].trajectory;
    const PlacedShape* shape = index < shapes ? &placements.shapes[index] : nullptr;
    if (shape != nullptr && !shape->is_drawn()) return;
    if (trajectory) {
      const Bounds local_bounds = shape != nullptr ? shape->own_bounds() : light_proxy_bounds;
      if (!local_bounds.is_empty()) keys[index] = KeyFinder(*trajectory, local_bounds, shutter).find();
    }
    // A shape whose vertices move counts as moving, even if its transform does not.
    if (keys[index].empty() && shape != nullptr && shape->mesh != nullptr && !(*shape->mesh)->keys().empty())
      keys[index].assign(min_segments + 1, key_of(shape->world_from_shape));
    count += keys[index].size();
    if (count > limits::motion_keys) fail_with_too_many_keys();
  });
  return keys;
}

SharedMesh with_vertex_keys(const SharedMesh& mesh, const Deformation& deformation, const Shutter& shutter) {
  constexpr size_t max_vertex_segments = 32;
  const MeshData& middle = mesh->data();
  const auto key_at = [&](double fraction) {
    MeshData posed = deformation.posed(shutter.at(fraction));
    return MeshKey{std::move(posed.positions), std::move(posed.normals)};
  };
  const auto is_middle = [&](const MeshKey& key) { return key.positions == middle.positions; };

  std::vector<MeshKey> keys{key_at(0), {middle.positions, middle.normals}, key_at(1)};
  while (keys.size() <= max_vertex_segments) {
    const size_t segments = keys.size() - 1;
    std::vector<MeshKey> finer(2 * segments + 1);
    std::atomic<bool> is_close_enough = true;
    tbb::parallel_for(size_t{0}, segments, [&](size_t segment) {
      const MeshKey& exact = finer[2 * segment + 1] =
          key_at((static_cast<double>(segment) + 0.5) / static_cast<double>(segments));
      for (size_t vertex = 0; vertex < exact.positions.size() && is_close_enough; ++vertex) {
        const Vec3 between = (keys[segment].positions[vertex] + keys[segment + 1].positions[vertex]) / 2.0f;
        if (length(between - exact.positions[vertex]) > max_component(mesh->bounds().size()) / 1000)
          is_close_enough = false;
      }
    });
    if (is_close_enough) break;
    if (finer.size() * middle.positions.size() > limits::motion_keys) fail_with_too_many_keys();
    for (size_t key = 0; key <= segments; ++key) finer[2 * key] = std::move(keys[key]);
    keys = std::move(finer);
  }
  return std::ranges::all_of(keys, is_middle) ? mesh : std::make_shared<const Mesh>(*mesh, std::move(keys));
}

void check_motion_keys(const Scene& scene) {
  if (!scene.shutter().blurs() || !scene.animation_end()) return;
  const uint64_t nodes = count_placed_nodes(scene);
  if (nodes * (max_segments + 1) <= limits::motion_keys) return;
  const double max_keys_per_node = static_cast<double>(limits::motion_keys) / static_cast<double>(nodes);
  for (const uint64_t size : {256, 8192}) {
    // A stratified sample: one node from each of `size` equal runs, at a hashed offset that cannot alias with a pattern
    // of instancing.
    std::vector<uint64_t> indices(size);
    for (uint64_t run = 0; run < size; ++run)
      indices[run] = run * nodes / size + (run * 0x9E3779B97F4A7C15 >> 32) % (nodes / size);
    double mean = 0;
    double mean_square = 0;
    for (const std::vector<MotionKey>& keys : find_motion_keys(place_sample(scene, indices), scene.shutter())) {
      mean += static_cast<double>(keys.size()) / static_cast<double>(size);
      mean_square += square(static_cast<double>(keys.size())) / static_cast<double>(size);
    }
    const double standard_error = sqrt(max(mean_square - square(mean), 0.0) / static_cast<double>(size));
    if (mean - 5 * standard_error > max_keys_per_node) fail_with_too_many_keys();
    if (mean + 5 * standard_error < max_keys_per_node) return;
  }
}

Bounds swept_bounds(std::span<const MotionKey> keys, const Bounds& local_bounds) {
  Bounds swept;
  float rounding = 0;
  for (const MotionKey& key : keys) {
    swept.extend(affine_of(key).bounds(local_bounds));
    rounding = max(rounding, rounding_error_bound(key, local_bounds));
  }
  return swept.padded(rounding + 0x1p-20f * max_component(swept.size()));
}

}  // namespace twinray
