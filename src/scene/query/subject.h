#pragma once

#include <functional>

#include "scene/query/placement.h"

namespace twinray {

/// Returns the subject, which is the box that an automatic camera frames: the scene's `subject` if it has one, or else
/// the AABB of all that is drawn, less backdrops and stray fragments. Stray fragments are far from the rest, and have
/// at most a thousandth of the area.
Bounds subject_of(const Scene& scene, const Placements& placements);
Bounds subject_of(const Scene& scene);

/// Returns the tight AABB of the shapes that are drawn, less stray fragments.
Bounds tight_subject_of(const Placements& placements);

/// The box around the subject at all times of the animation.
Bounds subject_of_animation(Scene scene);

/// Whether the test holds for the scene as it is posed or, if `plays` is true, at any of several evenly spaced times in
/// its animation.
bool at_any_pose(Scene scene, bool plays, const std::function<bool(const Scene&)>& test);

/// Whether the subject leaves out any stray fragments.
bool has_strays(const Scene& scene);

/// Whether floats are too coarse, this far from the origin, for a model of this size that has this many faces.
bool is_far_from_origin(const Bounds& model, uint64_t faces);

}  // namespace twinray
