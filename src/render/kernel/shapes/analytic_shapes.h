#pragma once

#include "render/kernel/shapes/cylinder.h"
#include "render/kernel/shapes/disk.h"
#include "render/kernel/shapes/sphere.h"

namespace twinray::kernel {

/// The shapes that are intersected exactly, and not as triangles. Each is a leaf of the TLAS. It lies within the cube
/// from -1 to 1 of its own space, and its object's transform gives it its size. A ray hits it at most once from the
/// front and then once from the back, so it is flat or convex.
///
/// Each has the `name` that scene.json gives it, a constant `is_flat`, and these functions. Points and rays are in the
/// shape's own space.
///
///   intersect(ray)                       the distances of the hits
///   locate(ray, t, space)                the point of the surface at one of those distances
///   normal(point), uv(point)             at a point of the surface
///   derivatives(point, to_world)         dp/du and dp/dv in the world, for bump maps and tangents
///   uniform_point(random)                a point that is distributed uniformly over the area
///
/// These serve next-event estimation when the shape emits. Their points and rays are in the world.
///
///   plane(space)                                     what a flat shape computes once for the next two
///   sample(plane, space, from, random, both_sides)   a sample of the light that reaches `from`, for a radiance of 1
///   pdf(plane, space, ray, hit)                      the density, per solid angle, with which sample() gives that ray
using AnalyticShapes = KindList<Sphere, Disk, Cylinder>;

}  // namespace twinray::kernel
