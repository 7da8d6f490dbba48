#include "app/session/setup/playback.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/in_quotes.h"
#include "base/lowercase.h"
#include "scene/io/staging/studio.h"
#include "scene/query/corrections.h"
#include "scene/query/placement.h"
#include "scene/query/subject.h"
#include "scene/query/turntable.h"
#include "scene/query/world_mesh.h"

namespace twinray {
namespace {

bool goes_by_frames(const SceneOptions& options) { return options.plays || options.frame || options.turntable; }

/// Chooses what a turntable circles. Only scene.json gives a camera a point to look at; other formats give a direction.
Pivot pivot_for(const SceneOptions& options) {
  return !options.path || lowercase_extension(*options.path) == ".json" ? Pivot::look_at : Pivot::subject;
}

/// Finds the outermost nodes that have a name, and for each the transform from its parent's space to the world.
void find_outermost(const Scene& scene, NodeId id, const Affine& world_from_parent, std::string_view name,
                    std::vector<std::pair<NodeId, Affine>>& found) {
  const Node& node = scene.node(id);
  if (node.name == name) {
    found.emplace_back(id, world_from_parent);
    return;
  }
  const Affine world_from_node = world_from_parent * to_affine(node.transform);
  if (node.instance) find_outermost(scene, *node.instance, world_from_node, name, found);
  for (const NodeId child : node.children) find_outermost(scene, child, world_from_node, name, found);
}

/// Makes the product or a named node turn about its middle. The studio's floor turns with the product.
void start_turning(const std::string& name, double period, Scene& scene) {
  std::vector<NodeId> nodes;
  Affine world_from_parent = to_affine(scene.node(Scene::root).transform);
  if (name == "product") {
    nodes = find_product(scene);
  } else {
    std::vector<std::pair<NodeId, Affine>> found;
    find_outermost(scene, Scene::root, Affine(), name, found);
    if (found.size() != 1)
      throw InputError(fmt::format("--turn must be camera, product or the name of one node, but {} nodes are named {}",
                                   found.size(), in_quotes(name)));
    nodes = {found.front().first};
    world_from_parent = found.front().second;
  }
  std::vector<bool> is_turning(scene.nodes().size());
  for (const NodeId id : nodes) is_turning[static_cast<size_t>(id)] = true;
  const Bounds bounds = tight_bounds_of(GraphIndex(scene).place_marked(scene, is_turning));
  if (bounds.is_empty()) throw InputError("--turn finds no shape to turn");
  for (const NodeId id : scene.node(Scene::root).children) {
    if (name == "product" && scene.node(id).name == io::studio_floor) nodes.push_back(id);
  }
  put_on_turntable(scene, nodes, world_from_parent, bounds.center(), period);
}

}  // namespace

std::optional<std::string> turning_node(const SceneOptions& options) {
  const std::string name = options.turn.value_or(options.loading.is_in_studio ? "product" : "camera");
  return options.turntable && name != "camera" ? std::optional(name) : std::nullopt;
}

bool framing_ignores_strays(const SceneOptions& options, const Scene& scene) {
  const bool frames_subject = scene.camera.is_automatic() ||
                              (options.turntable && pivot_for(options) == Pivot::subject) ||
                              std::ranges::any_of(scene.cameras, &Camera::is_automatic, &NamedCamera::camera);
  return frames_subject && at_any_pose(scene, goes_by_frames(options), has_strays);
}

std::set<std::string> cameras_that_ever_clip(const SceneOptions& options, const Scene& scene) {
  const auto has_far_plane = [](const Camera& camera) { return camera.far_plane.has_value(); };
  std::set<std::string> names;
  if (!has_far_plane(scene.camera) && std::ranges::none_of(scene.cameras, has_far_plane, &NamedCamera::camera))
    return names;
  at_any_pose(scene, goes_by_frames(options), [&](const Scene& posed) {
    names.merge(clipping_cameras(posed));
    return false;
  });
  return names;
}

LoadOptions loading_for_playback(const SceneOptions& options) {
  if (options.frame && options.turntable && *options.frame >= *options.turntable) throw InputError(past_the_turntable);
  LoadOptions loading = options.loading;
  loading.fps = options.fps;
  loading.shutter = options.shutter;
  Selection& selection = loading.selection;
  if (selection.time && options.turntable) {
    selection.playback = Playback::never;
  } else if (selection.time && goes_by_frames(options)) {
    throw InputError("frames have times of their own, so --time goes with them only on a --turntable");
  } else if (goes_by_frames(options) || options.fps || options.shutter) {
    selection.playback = Playback::always;
  }
  return loading;
}

void prepare_playback(const SceneOptions& options, Scene& scene) {
  if (!goes_by_frames(options)) return;
  const double aspect = scene.settings.aspect();
  const Pivot pivot = pivot_for(options);
  const std::optional<std::string> turning = turning_node(options);
  std::optional<Bounds> subject;
  const auto prepare = [&](Camera& camera) {
    if (!subject && (camera.is_automatic() || (options.turntable && pivot == Pivot::subject)))
      subject = subject_of_animation(scene);
    if (turning) {
      if (camera.is_automatic()) camera = framed(camera, subject.value(), aspect, Framing::all_round);
    } else if (options.turntable) {
      camera = on_turntable(camera, *options.turntable / double{scene.settings.fps}, subject.value_or(Bounds()), aspect,
                            pivot);
    } else if (camera.is_automatic()) {
      camera = framed(camera, subject.value(), aspect);
    }
  };
  prepare(scene.camera);
  for (NamedCamera& view : scene.cameras) prepare(view.camera);
  if (turning) start_turning(*turning, options.turntable.value() / double{scene.settings.fps}, scene);
  go_to_frame(options.frame.value_or(0), scene);
}

double count_frames(const Scene& scene) {
  // The last key is seldom exactly on its frame, as both are rounded.
  return std::floor(scene.animation_end().value_or(0) * scene.settings.fps * (1 + 2e-7)) + 1;
}

}  // namespace twinray
