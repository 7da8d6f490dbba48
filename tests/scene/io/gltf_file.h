#pragma once

#include <map>

#include "scene/io/loading.h"

namespace twinray::test {

/// Builds a GLB whose accessors 0 and 1 are a triangle's positions and UVs.
class GltfFile {
 public:
  GltfFile() {
    add<Vec3>({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, "VEC3");
    add<Vec2>({{0, 0}, {1, 0}, {0, 1}}, "VEC2");
  }

  /// Each of these returns an index. `more` are further members, each with a comma before it.
  size_t add_view(const std::string& bytes, const std::string& more = "") {
    views_.push_back(
        fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})", buffer_.size(), bytes.size(), more));
    buffer_ += bytes + std::string(-bytes.size() % 4, '\0');
    return views_.size() - 1;
  }

  size_t add_accessor(const std::string& text) {
    accessors_.push_back("{" + text + "}");
    return accessors_.size() - 1;
  }

  template <typename Element>
  size_t add(const std::vector<Element>& elements, std::string_view type, int component_type = 5126,
             const std::string& more = "") {
    return add_accessor(fmt::format(R"("bufferView": {}, "componentType": {}, "count": {}, "type": "{}"{})",
                                    add_view(bytes_of(elements)), component_type, elements.size(), type, more));
  }

  size_t size_of_buffer() const { return buffer_.size(); }

  /// The members of the top-level object. To start with, one node has a mesh of that triangle.
  std::map<std::string, std::string> members{{"nodes", R"([{"mesh": 0}])"},
                                             {"meshes", R"([{"primitives": [{"attributes": {"POSITION": 0}}]}])"}};

  void set_primitive(const std::string& primitive) { members["meshes"] = R"([{"primitives": [{)" + primitive + "}]}]"; }

  std::string bytes() const {
    std::string json = fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "buffers": [{{"byteLength": {}}}], "bufferViews": [{}], "accessors": [{}])",
        buffer_.size(), fmt::join(views_, ", "), fmt::join(accessors_, ", "));
    for (const auto& [key, value] : members) json += fmt::format(R"(, "{}": {})", key, value);
    json += "}" + std::string(-(json.size() + 1) % 4, ' ');
    const auto word = [](size_t value) { return bytes_of(std::vector{static_cast<uint32_t>(value)}); };
    const std::string chunks =
        word(json.size()) + "JSON" + json + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

 private:
  std::string buffer_;
  std::vector<std::string> views_, accessors_;
};

inline DVec3 corner_in_world(const Scene& scene, uint32_t vertex, size_t shape = 0) {
  return place(scene).shapes.at(shape).world_from_shape.point(mesh_of(scene, shape).data().positions.at(vertex));
}

class GltfTest : public LoadingTest {
 protected:
  Scene read(const Selection& selection = {}) const {
    LoadedScene loaded = load("a.glb", file.bytes(), {selection});
    EXPECT_THAT(loaded.warnings, testing::IsEmpty());
    return std::move(loaded.scene);
  }

  std::string error() const { return error_loading("a.glb", file.bytes()); }

  GltfFile file;
};

}  // namespace twinray::test
