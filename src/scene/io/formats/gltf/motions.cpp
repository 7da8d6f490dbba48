#include "scene/io/formats/gltf/motions.h"

#include <algorithm>
#include <mutex>

#include "scene/io/formats/gltf/cameras_and_lights.h"

namespace twinray::io::gltf {
namespace {

template <typename Value, typename Base = Animation<Value>>
class RiggedAnimation : public Base {
 public:
  RiggedAnimation(SharedRig rig, uint32_t node) : rig_(std::move(rig)), node_(node) {}

  double end() const override { return rig_->end(); }

 protected:
  const Rig& rig() const { return *rig_; }
  uint32_t node() const { return node_; }

 private:
  SharedRig rig_;
  uint32_t node_;
};

class NodeMotion final : public RiggedAnimation<Transform> {
 public:
  using RiggedAnimation::RiggedAnimation;

  Transform at(Moment moment, const Transform& /*present*/) const override {
    return rig().state(node(), moment).transform();
  }

  Transform at_rest(const Transform& /*present*/) const override { return rig().rest(node()).transform(); }
};

class CameraMotion final : public RiggedAnimation<Camera> {
 public:
  CameraMotion(SharedRig rig, uint32_t node, const Affine& scene_from_file, SharedAnimation<Camera> lens)
      : RiggedAnimation(std::move(rig), node), scene_from_file_(scene_from_file), lens_(std::move(lens)) {}

  double end() const override { return max(rig().end(), lens_ ? lens_->end() : 0); }

  Camera at(Moment moment, const Camera& present) const override {
    Affine world_from_node = rig().world_from(node(), moment);
    if (!(abs(world_from_node.determinant()) > 0)) world_from_node.linear = glm::dmat3(1);
    return with_node_transform(
        lens_ ? lens_->at(moment, present) : present,
        Affine{.translation = -DVec3(present.followed_origin)} * scene_from_file_ * world_from_node);
  }

 private:
  Affine scene_from_file_;
  SharedAnimation<Camera> lens_;
};

class SkinAndMorphs final : public RiggedAnimation<SharedMesh, Deformation> {
 public:
  SkinAndMorphs(DeformableMesh deformable, SharedRig rig, uint32_t node)
      : RiggedAnimation(std::move(rig), node), deformable_(std::move(deformable)) {}

  /// The latest mesh is cached, because nodes that share this animation must get the same mesh, and so must all times
  /// after its end.
  SharedMesh at(Moment moment, const SharedMesh& /*present*/) const override {
    const double seconds = min(moment.seconds, end());
    if (const std::scoped_lock lock(mutex_); latest_ && seconds == latest_time_) return latest_;
    auto mesh = std::make_shared<const Mesh>(posed(seconds));
    const std::scoped_lock lock(mutex_);
    latest_time_ = seconds;
    return latest_ = std::move(mesh);
  }

  MeshData posed(Moment moment) const override { return deformable_.posed(rig(), node(), moment); }

  const SharedMesh& rest() const override {
    const std::scoped_lock lock(mutex_);
    if (!rest_) rest_ = std::make_shared<const Mesh>(deformable_.posed(rig().at_rest(), node(), 0));
    return rest_;
  }

 private:
  DeformableMesh deformable_;
  mutable std::mutex mutex_;
  mutable SharedMesh latest_, rest_;
  mutable double latest_time_ = 0;
};

}  // namespace

SharedAnimation<Transform> motion_of_node(const SharedRig& rig, uint32_t node) {
  return rig->moves(node) ? std::make_shared<NodeMotion>(rig, node) : nullptr;
}

SharedAnimation<Camera> motion_of_camera(const SharedRig& rig, uint32_t node, const Affine& scene_from_file,
                                         SharedAnimation<Camera> lens) {
  if (!rig->moves_in_world(node) && !lens) return nullptr;
  return std::make_shared<CameraMotion>(rig, node, scene_from_file, std::move(lens));
}

bool deforms(const DeformableMesh& deformable, const Rig& rig, uint32_t node) {
  const auto moves = [&](uint32_t joint) { return rig.moves_in_world(joint); };
  return rig.morphs(node) || (deformable.skin && std::ranges::any_of(deformable.skin->joints, moves));
}

SharedDeformation deformation_of(DeformableMesh deformable, const SharedRig& rig, uint32_t node) {
  return std::make_shared<SkinAndMorphs>(std::move(deformable), rig, node);
}

}  // namespace twinray::io::gltf
