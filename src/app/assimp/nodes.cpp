#include "app/assimp/nodes.h"

#include <assimp/version.h>

#include <cmath>
#include <numbers>

#include "app/assimp/materials.h"
#include "app/assimp/meshes.h"
#include "base/error.h"
#include "scene/common/limits.h"
#include "scene/io/common/messages.h"

namespace twinray::assimp {
namespace {

template <typename Number>
std::string list_of(const std::vector<Number>& values) {
  std::vector<std::string> texts(values.size());
  std::ranges::transform(values, texts.begin(), [](Number value) { return number(static_cast<double>(value)); });
  return io::json::list_text(texts);
}

class NodeConverter {
 public:
  NodeConverter(const aiScene& scene, Glb& glb)
      : scene_(scene), glb_(glb), materials_(scene, glb), meshes_(scene.mNumMeshes) {}

  NodeIndices convert() && {
    add_subtree(*scene_.mRootNode, 0);
    for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras)) add_camera(*camera);
    for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) add_light(*light);
    for (const auto& [name, holder] : indices_.meshes_by_name) {
      if (holder.second->HasBones()) nodes_[holder.first].item.add("skin", add_skin(*holder.second));
    }
    for (auto& [item, children] : nodes_) {
      item.add("children", list_of(children));
      glb_.add("nodes", item);
    }
    return std::move(indices_);
  }

 private:
  struct PendingNode {
    ObjectText item;
    std::vector<size_t> children;
  };

  size_t add(ObjectText item) {
    nodes_.push_back({std::move(item)});
    return nodes_.size() - 1;
  }

  size_t add_child(size_t parent, ObjectText item) {
    const size_t child = add(std::move(item));
    return nodes_[parent].children.emplace_back(child);
  }

  size_t add_subtree(const aiNode& node, uint32_t depth) {
    if (depth > limits::nesting) throw InputError(io::nested_too_deeply());
    const std::string name = node.mName.C_Str();
    aiVector3D scale;
    aiQuaternion rotation;
    aiVector3D translation;
    node.mTransformation.Decompose(scale, rotation, translation);
    // The matrix holds while the node is at rest, and the three parts for what an animation leaves out.
    const size_t index = add(object({{"name", text_of(name)},
                                     {"matrix", list_of(columns_of(node.mTransformation))},
                                     {"translation", numbers(translation.x, translation.y, translation.z)},
                                     {"rotation", numbers(rotation.x, rotation.y, rotation.z, rotation.w)},
                                     {"scale", numbers(scale.x, scale.y, scale.z)}}));
    indices_.by_name.try_emplace(name, index);

    for (const uint32_t mesh_index : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh& mesh = *scene_.mMeshes[mesh_index];
      if (!mesh.HasFaces() || !mesh.HasPositions()) continue;
      const size_t holder = node.mNumMeshes == 1 ? index : add_child(index, {});
      nodes_[holder].item.add("mesh", add_mesh(mesh_index));
      indices_.meshes_by_name.emplace(name, std::pair(holder, &mesh));
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      const size_t added = add_subtree(*child, depth + 1);
      nodes_[index].children.push_back(added);
    }
    return index;
  }

  std::string add_mesh(uint32_t index) {
    if (!meshes_.at(index).empty()) return meshes_[index];
    const aiMesh& mesh = *scene_.mMeshes[index];
    ObjectText primitive = primitive_of(mesh, glb_);
    primitive.add("material", materials_.of(mesh));
    return meshes_[index] = glb_.add("meshes", object({{"name", text_of(mesh.mName.C_Str())},
                                                       {"primitives", '[' + primitive.text() + ']'},
                                                       {"weights", list_of(std::vector<float>(mesh.mNumAnimMeshes))}}));
  }

  std::string add_skin(const aiMesh& mesh) {
    std::vector<size_t> joints;
    std::vector<float> inverse_binds;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto node = indices_.by_name.find(bone->mName.C_Str());
      if (node == indices_.by_name.end()) glb_.warn("bones that are not among the nodes stay at the root");
      joints.push_back(node != indices_.by_name.end() ? node->second : 0);
      std::ranges::copy(columns_of(bone->mOffsetMatrix), std::back_inserter(inverse_binds));
    }
    return glb_.add("skins",
                    object({{"joints", list_of(joints)}, {"inverseBindMatrices", glb_.add_floats(inverse_binds, 16)}}));
  }

  /// Adds a child that looks along its -Z to the node of this name, if there is one.
  void attach(const aiString& name, aiVector3D position, aiVector3D ahead, aiVector3D up, std::string_view key,
              const std::string& value) {
    const auto parent = indices_.by_name.find(name.C_Str());
    if (parent == indices_.by_name.end()) return;
    const aiVector3D z = ahead.Length() > 0 ? -ahead.Normalize() : aiVector3D(0, 0, 1);
    if (!((up ^ z).Length() > 1e-6f)) up = std::abs(z.y) < 0.9f ? aiVector3D(0, 1, 0) : aiVector3D(1, 0, 0);
    const aiVector3D x = (up ^ z).Normalize();
    const aiVector3D y = z ^ x;
    const std::string matrix =
        numbers(x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, position.x, position.y, position.z, 1);
    add_child(parent->second, object({{"name", text_of(name.C_Str())}, {"matrix", matrix}, {key, value}}));
  }

  void add_camera(const aiCamera& camera) {
    const double aspect = camera.mAspect > 0 ? camera.mAspect : 16.0 / 9;
    const double vertical = 2 * std::atan(std::tan(camera.mHorizontalFOV / 2.0) / aspect);
    if (!(vertical > 1e-4 && vertical < 3.1)) return glb_.warn("cameras with no valid field of view are ignored");
    const ObjectText frustum = object({{"yfov", number(vertical)}, {"aspectRatio", number(aspect)}});
    attach(camera.mName, camera.mPosition, camera.mLookAt, camera.mUp, "camera",
           glb_.add("cameras", object({{"perspective", frustum.text()}})));
  }

  /// In these formats a light of 1 makes a white surface white, and there is no unit.
  void add_light(const aiLight& light) {
    if (light.mType == aiLightSource_AMBIENT) return glb_.warn("ambient lights are ignored");
    if (light.mColorDiffuse.IsBlack()) return;
    const aiColor3D color = light.mColorDiffuse * std::numbers::pi_v<float>;
    const bool is_sun = light.mType == aiLightSource_DIRECTIONAL;
    const bool is_spot = light.mType == aiLightSource_SPOT && light.mAngleOuterCone > 0;
    ObjectText item = object({{"type", text_of(is_sun ? "sun" : (is_spot ? "spot" : "point"))},
                              {is_sun ? "irradiance" : "intensity",
                               numbers(std::max(color.r, 0.0f), std::max(color.g, 0.0f), std::max(color.b, 0.0f))}});
    if (is_sun || is_spot) item.add("direction", "[0, 0, -1]");
    if (is_spot) {
      item.add("angle", number(std::min(light.mAngleOuterCone * 180 / std::numbers::pi, 360.0)));
      item.add("blend", number(std::clamp(1 - light.mAngleInnerCone / light.mAngleOuterCone, 0.0f, 1.0f)));
    }
    attach(light.mName, light.mPosition, light.mDirection, light.mUp, "extensions",
           own_extension(object({{"light", item.text()}})));
  }

  const aiScene& scene_;
  Glb& glb_;
  Materials materials_;
  std::vector<std::string> meshes_;  ///< The index in the GLB of each that has been added.
  std::vector<PendingNode> nodes_;
  NodeIndices indices_;
};

}  // namespace

NodeIndices add_nodes(const aiScene& scene, Glb& glb) { return NodeConverter(scene, glb).convert(); }

}  // namespace twinray::assimp
