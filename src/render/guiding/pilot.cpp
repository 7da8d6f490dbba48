#include "render/guiding/pilot.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "render/cpu/tracer.h"

namespace twinray {
namespace {

using kernel::TrainingLog;

/// Below this many pixels, training in proportion to the image learns too little to pay for the look-ups.
constexpr uint32_t least_pixels = 256 * 256;

/// Guiding pays where the mean path has this many vertices that are not specular, as it has in an interior. In a large
/// image, whose training has less overhead and learns more, it pays with fewer.
float least_vertices_per_path(uint32_t pixels) { return pixels < 1'000'000 ? 2 : 1.25f; }

/// This many paths suffice to tell that a scene has far fewer, as a lone model does.
constexpr uint32_t first_paths = 128;

struct PilotPath {
  std::array<Pilot::Vertex, TrainingLog::capacity> vertices;
  uint32_t size = 0;
  float light = 0;
};

std::vector<PilotPath> trace_paths(kernel::SceneView scene, uint32_t count, bool checks_indices) {
  // A guide that has learned nothing leaves the paths as they are, but has them logged.
  const std::array<kernel::GuideNode, kernel::Side::count> nodes{};
  const std::array<kernel::GuideCell, kernel::Side::count> cells{};
  scene.set_guide({{}, {nodes.data(), kernel::Side::count}, {cells.data(), kernel::Side::count}});
  scene = for_training(scene);

  const kernel::TrainingRun run = kernel::TrainingRun{scene.camera.pixel_count()}.next_epoch(count);
  std::vector<PilotPath> paths(run.paths());
  Tracers tracers{Tracer(checks_indices)};
  trace_training_paths(scene, run, tracers, [&](uint32_t index, const TrainingLog& path_log) {
    PilotPath& path = paths[index];
    for (uint32_t vertex = 0; vertex < path_log.size(); ++vertex) {
      if (is_finite(path_log[vertex].position))
        path.vertices[path.size++] = {path_log[vertex].position, kernel::Side::of(path_log[vertex].normal)};
    }
    if (const float light = path_log.scattered_light(); light > 0 && light < 1e30f) path.light = light;
  });
  return paths;
}

float vertices_per_path(const std::vector<PilotPath>& paths) {
  uint32_t total = 0;
  for (const PilotPath& path : paths) total += path.size;
  return static_cast<float>(total) / static_cast<float>(paths.size());
}

/// Returns the mean of the light that the paths found, with the few brightest limited to the next.
float typical_light(const std::vector<PilotPath>& paths) {
  std::vector<float> lights;
  for (const PilotPath& path : paths) {
    if (path.light > 0) lights.push_back(path.light);
  }
  if (lights.empty()) return 1;
  std::ranges::sort(lights);
  const float limit = lights[lights.size() - 1 - lights.size() / 50];
  double total = 0;
  for (const float light : lights) total += min(light, limit);
  return max(static_cast<float>(total / static_cast<double>(paths.size())), 1e-30f);
}

/// Sets the cube around all but the outermost vertices, which may lie far out on a ground plane.
void fit_cube(const std::vector<Pilot::Vertex>& vertices, kernel::GuideConstants& constants) {
  Bounds bounds;
  std::vector<float> values(vertices.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(vertices, values.begin(),
                           [&](const Pilot::Vertex& vertex) { return vertex.position[axis] + 0.0f; });
    const auto value_at = [&](size_t rank) {
      std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(rank));
      return values[rank];
    };
    bounds.lower[axis] = value_at(values.size() / 200);
    bounds.upper[axis] = value_at(values.size() - 1 - values.size() / 200);
  }

  // The odd margin keeps the borders of cells off walls, which tend to lie at round fractions of the bounds.
  const float width = max(max_component(bounds.size()), 1e-20f) * 1.137f;
  constants.corner = bounds.lower - width * Vec3(0.0371f, 0.0713f, 0.0917f);
  constants.inverse_side = 1 / width;
}

}  // namespace

bool may_be_guided(const kernel::SceneConstants& constants) {
  if (constants.guiding != kernel::Guiding::automatic) return constants.guiding == kernel::Guiding::on;
  return constants.camera.pixel_count() >= least_pixels && constants.max_bounces >= 2;
}

std::optional<Pilot> run_pilot(const kernel::SceneView& scene, bool checks_indices) {
  const bool is_automatic = scene.guiding == kernel::Guiding::automatic;
  const float least_vertices = least_vertices_per_path(scene.camera.pixel_count());
  if (is_automatic && vertices_per_path(trace_paths(scene, first_paths, checks_indices)) < 0.75f * least_vertices)
    return std::nullopt;
  const std::vector<PilotPath> paths = trace_paths(scene, Pilot::paths, checks_indices);
  if (is_automatic && vertices_per_path(paths) < least_vertices) return std::nullopt;

  Pilot pilot;
  for (const PilotPath& path : paths)
    pilot.vertices.insert(pilot.vertices.end(), path.vertices.begin(), path.vertices.begin() + path.size);
  if (pilot.vertices.empty()) return std::nullopt;
  fit_cube(pilot.vertices, pilot.constants);
  pilot.constants.inverse_unit = 1 / typical_light(paths);
  return pilot;
}

}  // namespace twinray
