#pragma once

#include <algorithm>
#include <random>

#include "scene/io/load.h"
#include "support/files.h"

// Scenes and meshes that several tests build.

namespace twinray::test {

/// Loads a scene from JSON text, as if it were a file in tests/scenes.
inline Scene scene_from(std::string_view json) {
  return load_scene_json(json, source_folder() / "tests/scenes/test.json").scene;
}

/// Loads a scene from JSON text in which each "@" is replaced by the next of the parts. Unlike a format string, this
/// needs no doubled braces.
inline Scene scene_from(std::string_view json, std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) {
    text.append(json.substr(0, json.find('@'))).append(part);
    json.remove_prefix(json.find('@') + 1);
  }
  return scene_from(text.append(json));
}

/// Loads a scene from a path relative to the root of the source tree.
inline Scene scene_at(const std::filesystem::path& path) { return load_scene(source_folder() / path).scene; }

/// The scenes that between them use every feature, as paths for scene_at() in the order of their names.
inline std::vector<std::filesystem::path> feature_scene_paths() {
  const std::filesystem::path folder = "tests/scenes/features";
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / folder))
    paths.push_back(folder / entry.path().filename());
  std::ranges::sort(paths);
  return paths;
}

inline Scene resized(Scene scene, uint32_t width, uint32_t height, uint32_t spp) {
  scene.settings.width = width;
  scene.settings.height = height;
  scene.settings.spp = spp;
  return scene;
}

inline SharedMesh share(MeshData data) { return std::make_shared<const Mesh>(std::move(data)); }

/// A random number generator that gives the same numbers on every platform, which the standard distributions do not
/// promise.
class Random {
 public:
  explicit Random(uint32_t seed = 1) : engine_(seed) {}

  uint32_t bits() { return static_cast<uint32_t>(engine_()); }
  float unit() { return static_cast<float>(bits() >> 8) * 0x1p-24f; }

  /// Returns a point from -1 to 1 along each axis.
  Vec3 in_cube() { return Vec3{unit(), unit(), unit()} * 2.0f - 1.0f; }

  Vec3 direction() {
    for (;;) {
      if (const Vec3 point = in_cube(); length(point) < 1 && length(point) > 0.1f) return normalize(point);
    }
  }

 private:
  std::mt19937 engine_;
};

inline void add_triangle(MeshData& mesh, const Triangle& triangle) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), {triangle.a, triangle.b, triangle.c});
  mesh.indices.emplace_back(first, first + 1, first + 2);
}

/// Unconnected triangles of unequal sizes, scattered through the cube from -1 to 1.
inline MeshData triangle_soup(uint32_t count, float largest, uint32_t seed = 1) {
  Random random(seed);
  MeshData mesh;
  for (uint32_t index = 0; index < count; ++index) {
    const Vec3 center = random.in_cube();
    const float size = largest * (0.05f + random.unit());
    const auto corner = [&] { return center + size * random.in_cube(); };
    add_triangle(mesh, Triangle{corner(), corner(), corner()});
  }
  return mesh;
}

/// A UV sphere: a closed mesh with its vertices on the unit sphere, and that sphere's normals. It has slivers at the
/// poles.
inline MeshData globe(uint32_t rings, uint32_t segments) {
  MeshData mesh;
  for (uint32_t ring = 0; ring <= rings; ++ring) {
    const auto latitude = portable::sin_cos_turns(0.5 * ring / rings);
    for (uint32_t segment = 0; segment < segments; ++segment) {
      const auto longitude = portable::sin_cos_turns(1.0 * segment / segments);
      mesh.positions.emplace_back(latitude.sine * longitude.sine, latitude.cosine, latitude.sine * longitude.cosine);
      if (ring == rings) continue;
      const uint32_t here = ring * segments + segment;
      const uint32_t beside = ring * segments + (segment + 1) % segments;
      if (ring > 0) mesh.indices.emplace_back(here, here + segments, beside);
      if (ring + 1 < rings) mesh.indices.emplace_back(beside, here + segments, beside + segments);
    }
  }
  mesh.normals = mesh.positions;
  return mesh;
}

}  // namespace twinray::test
