#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "base/read_file.h"
#include "scene/common/keyframes.h"
#include "scene/io/loading.h"
#include "scene/io/save.h"

namespace twinray::test {

/// Returns an animation's keyframes. There are none for an animation of another kind, which is not saved.
template <typename Value>
std::vector<Keyframe> keyframes_in(const SharedAnimation<Value>& animation) {
  const Curves* curves = curves_of(animation);
  return curves != nullptr ? std::vector(curves->keyframes().begin(), curves->keyframes().end())
                           : std::vector<Keyframe>();
}

/// Expects the same nodes and meshes below two roots, shared in the same way, whatever their ids and addresses.
class GraphComparison {
 public:
  GraphComparison(const Scene& first, const Scene& second) : first_(first), second_(second) {}

  void expect_equal(NodeId first_id, NodeId second_id) {
    if (!nodes_.match(first_id, second_id)) return;
    const Node& first = first_.node(first_id);
    const Node& second = second_.node(second_id);
    ASSERT_EQ(without_references(first), without_references(second)) << first.name << " and " << second.name;
    EXPECT_EQ(first.motion != nullptr, second.motion != nullptr);
    EXPECT_EQ(keyframes_in(first.motion), keyframes_in(second.motion));
    if (mesh_in(first) != nullptr) expect_equal(*mesh_in(first), *mesh_in(second));
    if (first.instance) expect_equal(*first.instance, *second.instance);
    for (size_t i = 0; i < first.children.size(); ++i) expect_equal(first.children[i], second.children[i]);
  }

 private:
  template <typename Identity>
  struct Pairing {
    /// Pairs the two, and expects that neither has been paired with anything else. Returns whether the pair is new.
    bool match(Identity first, Identity second) {
      const auto [partner, is_new] = forwards.emplace(first, second);
      EXPECT_EQ(partner->second, second) << "what was shared has been copied";
      EXPECT_EQ(backwards.emplace(second, first).first->second, first) << "what was separate is now shared";
      return is_new;
    }

    std::map<Identity, Identity> forwards, backwards;
  };

  static const Mesh* mesh_in(const Node& node) {
    const SharedMesh* mesh = node.shape ? std::get_if<SharedMesh>(&*node.shape) : nullptr;
    return mesh != nullptr ? mesh->get() : nullptr;
  }

  static Node without_references(Node node) {
    if (mesh_in(node) != nullptr) node.shape = SharedMesh();
    node.motion = nullptr;
    node.deformation = nullptr;
    if (node.instance) node.instance = Scene::root;
    std::ranges::fill(node.children, Scene::root);
    return node;
  }

  template <typename Item>
  static bool have_same_bits(const std::vector<Item>& first, const std::vector<Item>& second) {
    return std::ranges::equal(std::as_bytes(std::span(first)), std::as_bytes(std::span(second)));
  }

  void expect_equal(const Mesh& first, const Mesh& second) {
    if (!meshes_.match(&first, &second)) return;
    EXPECT_TRUE(have_same_bits(first.data().positions, second.data().positions));
    EXPECT_TRUE(have_same_bits(first.data().indices, second.data().indices));
    EXPECT_TRUE(have_same_bits(first.data().normals, second.data().normals));
    EXPECT_TRUE(have_same_bits(first.data().uvs, second.data().uvs));
  }

  const Scene& first_;
  const Scene& second_;
  Pairing<NodeId> nodes_;
  Pairing<const Mesh*> meshes_;
};

/// Replaces each image by the first one that it has seen with the same bytes, so that materials can be compared.
class SameImages {
 public:
  Material operator()(Material material) {
    replace_in(material);
    std::visit([&](auto& bsdf) { replace_in(bsdf); }, material.bsdf_params);
    return material;
  }

 private:
  template <typename Value>
  void replace_in(Value& value) {
    if constexpr (std::is_same_v<Value, SharedImage>) {
      if (value) value = first_.try_emplace(value->file_bytes(), value).first->second;
    } else if constexpr (is_optional<Value>) {
      if (value) replace_in(*value);
    } else if constexpr (HasFields<Value>) {
      for_each_field(value, [&](const auto& /*field*/, auto& member) { this->replace_in(member); });
    } else if constexpr (requires { value.texture; }) {
      replace_in(value.texture);
    }
  }

  std::map<std::string_view, SharedImage> first_;
};

class SavingTest : public LoadingTest {
 protected:
  std::filesystem::path at(const std::string& name) const { return folder.path() / name; }

  std::string saved_text(const Scene& scene, const std::string& name = "saved.json") const {
    save_scene(scene, at(name));
    return read_file(at(name));
  }

  /// Saves the scene and loads it. Expects it to be equal, automatic cameras aside, and to save as the same bytes.
  Scene round_trip(const Scene& scene, const std::string& name = "saved.json") const {
    const std::string text = saved_text(scene, name);
    const LoadedScene read = load_scene(at(name));
    const Scene& loaded = read.scene;
    EXPECT_THAT(read.warnings, testing::IsEmpty());
    Camera camera = loaded.camera;
    EXPECT_EQ(keyframes_in(std::exchange(camera.motion, scene.camera.motion)), keyframes_in(scene.camera.motion));
    EXPECT_TRUE(scene.camera.is_automatic() || camera == scene.camera);
    EXPECT_EQ(loaded.time(), scene.time());
    EXPECT_EQ(loaded.settings, scene.settings);
    EXPECT_EQ(loaded.display, scene.display);
    EXPECT_EQ(loaded.environment, scene.environment);
    SameImages same;
    EXPECT_TRUE(std::ranges::equal(loaded.materials(), scene.materials(), {}, std::ref(same), std::ref(same)));
    GraphComparison(scene, loaded).expect_equal(Scene::root, Scene::root);
    EXPECT_EQ(saved_text(loaded, name), text);
    return loaded;
  }
};

}  // namespace twinray::test
