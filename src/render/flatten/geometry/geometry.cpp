#include "render/flatten/geometry/geometry.h"

#include <tbb/parallel_invoke.h>

#include "render/bvh/refit.h"
#include "render/flatten/geometry/analytic_shapes.h"
#include "render/flatten/geometry/motion.h"
#include "render/flatten/geometry/transforms.h"
#include "render/flatten/shading/materials.h"

namespace twinray {
namespace {

/// The SAH costs of the TLAS. Entering an instance costs a transform of the ray, so each gets an AABB of its own.
constexpr SahCosts instance_costs{.primitive = 1, .primitives_per_slot = 1};

/// Refitting for a moved instance widens the AABBs above it, so the TLAS is rebuilt once more than one instance in this
/// many has moved.
constexpr size_t instances_per_moved_instance = 128;

/// Makes the instance of a BLAS whose triangles are already in world space. Its transform is exact and its AABB holds
/// every ray's origin, so that the hits are exactly what they would be in the world BLAS.
kernel::Instance world_space_instance(uint32_t root, uint32_t object) {
  return {.bounds = {Vec3(-0x1p40f), Vec3(0x1p40f)},
          .root = root,
          .object = object,
          .local_from_world = rows_of(glm::dmat3(1)),
          .origin = Vec3(0)};
}

/// Whether the shape has exactly no extent along a world axis, and not merely after rounding to floats.
bool is_flat_along(const PlacedShape& shape, int axis) {
  const Vec3 local_size = shape.mesh != nullptr ? (*shape.mesh)->bounds().size() : Vec3(shape.analytic->half_size());
  return glm::transpose(shape.world_from_shape.linear)[axis] * DVec3(local_size) == DVec3(0);
}

/// Returns an instance's AABB in the TLAS. It is padded for the rounding of the transform, which rays undergo and the
/// box does not. But a flat box stays flat, so that the shape's hits tie with those of other shapes in its plane.
Bounds instance_bounds(const PlacedShape& shape) {
  const Bounds bounds = shape.bounds();
  if (bounds.is_empty()) return bounds;
  Bounds padded = bounds.padded(0x1p-20f * max_component(bounds.size()));
  for (int axis = 0; axis < 3; ++axis) {
    if (is_flat_along(shape, axis)) padded.lower[axis] = padded.upper[axis] = bounds.lower[axis];
  }
  return padded;
}

}  // namespace

void GeometryFlattener::update(std::span<const PlacedShape> shapes, std::span<const MeshNeeds> needs,
                               const LightGroups& groups, const BvhBuilder& build) {
  light_groups_ = groups;
  bvh_store_.remove(std::exchange(stored_tlas_, {}));
  tbb::parallel_invoke([&] { update_blases(shapes, build); }, [&] { attributes_.update(shapes, needs); });
  update_objects(shapes);
  update_instances(shapes, build);
  flat_->constants.world_blas_root = world_blas_.root();
}

bool GeometryFlattener::try_to_move(const PartialPlacements& moved) {
  size_t moved_count = moved_shapes_.size();
  for (size_t number = 0; number < moved.shapes.size(); ++number) {
    const uint32_t index = moved.shape_indices[number];
    const bool is_instance = routes_[index] == Route::instanced_blas || routes_[index] == Route::analytic;
    if (!is_instance || !moved.shapes[number].is_drawn() || boxes_[index].is_empty()) return false;
    if (!moved_shapes_.contains(index)) ++moved_count;
  }
  if (moved_count * instances_per_moved_instance > tlas_.primitives.size()) return false;

  for (size_t number = 0; number < moved.shapes.size(); ++number) {
    const PlacedShape& shape = moved.shapes[number];
    const uint32_t index = moved.shape_indices[number];
    moved_shapes_.insert(index);
    boxes_[index] = instance_bounds(shape);
    flat_->arrays.objects.set(object_indices_[index], make_object(shape, index));
    flat_->arrays.instances.set(instance_indices_[index], make_instance(shape, index));
    for (const uint32_t node : refit_above(instance_indices_[index], tlas_, boxes_, tlas_node_bounds_))
      bvh_store_.replace_node(stored_tlas_, tlas_, node);
  }
  return true;
}

void GeometryFlattener::update_blases(std::span<const PlacedShape> shapes, const BvhBuilder& build) {
  const std::vector<bool> in_world = find_sole_placements(shapes);
  std::vector<WorldMesh> world_meshes;
  std::vector<uint64_t> world_ids(shapes.size());
  std::unordered_map<NodeId, uint32_t> occurrences;
  for (size_t index = 0; index < shapes.size(); ++index) {
    const PlacedShape& shape = shapes[index];
    if (!in_world[index]) continue;
    world_ids[index] = WorldMesh::id_of(shape.node, occurrences[shape.node]++);
    if (shape.is_drawn()) world_meshes.push_back({world_ids[index], {*shape.mesh, shape.world_from_shape}});
  }
  world_blas_.update(world_meshes, bvh_store_, build);

  routes_.assign(shapes.size(), Route::not_drawn);
  object_indices_.resize(shapes.size());
  object_count_ = world_blas_.member_count();
  for (size_t index = 0; index < shapes.size(); ++index) {
    const PlacedShape& shape = shapes[index];
    const auto member = in_world[index] ? world_blas_.member_index(world_ids[index]) : std::nullopt;
    object_indices_[index] = member ? *member : object_count_++;
    if (!shape.is_drawn()) continue;

    if (shape.mesh == nullptr) {
      routes_[index] = Route::analytic;
    } else if (member && world_blas_.is_enabled(*member)) {
      routes_[index] = Route::world_blas;
    } else if (in_world[index]) {
      routes_[index] = Route::own_world_space_blas;
      blas_cache_.request({shape.mesh->get(), shape.node}, *shape.mesh, shape.world_from_shape);
    } else {
      routes_[index] = Route::instanced_blas;
      blas_cache_.request({shape.mesh->get()}, *shape.mesh, std::nullopt);
    }
  }
  blas_cache_.commit(bvh_store_, build);
}

void GeometryFlattener::update_objects(std::span<const PlacedShape> shapes) {
  std::vector<kernel::Object> objects(object_count_);
  tbb::parallel_for(0U, static_cast<uint32_t>(shapes.size()), [&](uint32_t index) {
    if (routes_[index] != Route::not_drawn) objects[object_indices_[index]] = make_object(shapes[index], index);
  });
  flat_->arrays.objects.assign(objects);
}

void GeometryFlattener::update_instances(std::span<const PlacedShape> shapes, const BvhBuilder& build) {
  boxes_.assign(shapes.size(), {});
  tbb::parallel_for(size_t{0}, shapes.size(), [&](size_t index) {
    if (routes_[index] == Route::not_drawn || routes_[index] == Route::world_blas) return;
    const PlacedShape& shape = shapes[index];
    if (routes_[index] == Route::own_world_space_blas) {
      boxes_[index] = blas_cache_.at({shape.mesh->get(), shape.node}).bounds;
    } else {
      const MotionTrack track = MotionTrack::of(static_cast<uint32_t>(index), flat_->arrays);
      boxes_[index] = track.moves() ? track.sweep(shape.own_bounds()) : instance_bounds(shape);
    }
  });
  tlas_ = build(boxes_, instance_costs);
  tlas_node_bounds_ = bounds_of_nodes(tlas_, boxes_);
  stored_tlas_ = bvh_store_.add(tlas_);
  flat_->constants.tlas_root = stored_tlas_.root();
  moved_shapes_.clear();

  auto& instances = flat_->arrays.instances;
  instances.resize(static_cast<uint32_t>(tlas_.primitives.size()));
  instance_indices_.resize(shapes.size());
  instances.write({0, instances.size()}, [&](uint32_t leaf) {
    const uint32_t index = tlas_.primitives[leaf];
    instance_indices_[index] = leaf;
    return make_instance(shapes[index], index);
  });
}

kernel::Object GeometryFlattener::make_object(const PlacedShape& shape, uint32_t index) const {
  kernel::Object object{
      .material = material_index(shape.material), .space = object_space_of(shape.world_from_shape), .id = index};
  if (shape.world_from_shape.determinant() < 0) object.flags |= kernel::Object::mirrored;
  if (shape.is_doubled) object.flags |= kernel::Object::doubled;
  if (!shape.roles.is_camera_visible) object.flags |= kernel::Object::hidden_from_camera;
  if (!shape.roles.casts_shadows) object.flags |= kernel::Object::casts_no_shadow;
  if (shape.roles.shows_background())
    object.flags |= shape.roles.is_holdout ? kernel::Object::holdout : kernel::Object::shadow_catcher;
  object.flags |= light_groups_.index_of(shape.roles) << kernel::Object::light_group_shift;
  if (MotionTrack::of(index, flat_->arrays).moves()) object.flags |= kernel::Object::moving;
  if (routes_[index] == Route::world_blas || routes_[index] == Route::own_world_space_blas) {
    object.flags |= kernel::Object::in_world_space;
  }
  if (shape.mesh != nullptr) {
    attributes_.bind(**shape.mesh, object);
  } else {
    object.flags |= kernel::Object::analytic | kernel_index_of(*shape.analytic) << kernel::Object::shape_shift;
  }
  return object;
}

kernel::Instance GeometryFlattener::make_instance(const PlacedShape& shape, uint32_t index) const {
  const uint32_t object = object_indices_[index];
  if (routes_[index] == Route::own_world_space_blas)
    return world_space_instance(blas_cache_.at({shape.mesh->get(), shape.node}).root(), object);
  const kernel::ObjectSpace& space = flat_->arrays.objects[object].space;
  return {.bounds = boxes_[index],
          .root = shape.mesh != nullptr ? blas_cache_.at({shape.mesh->get()}).root()
                                        : kernel::Instance::first_shape + kernel_index_of(*shape.analytic),
          .object = object,
          .local_from_world = space.inverse,
          .origin = space.origin};
}

}  // namespace twinray
