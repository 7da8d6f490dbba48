#pragma once

#include "scene/io/formats/gltf/accessor.h"
#include "scene/io/formats/gltf/document.h"
#include "scene/io/formats/json/fields.h"
#include "scene/io/importer/file_contents.h"

namespace twinray::io::gltf {

// TWINRAY_scene is the extension in which our converters put what glTF lacks. Its values are in the form of scene.json,
// except that a material is an index in the file, and an image such an index as a string.

// On an image it has "tiles": pairs of a UDIM number and the index of another image.

inline constexpr std::string_view own_extension = "TWINRAY_scene";

/// Reads the extension of the whole file: its environment, its frame rate and the converter's warnings.
void read_own_scene(const Item& own, const json::References& references, Warnings& warnings, FileContents& contents);

/// Reads that of a node: its light, its shape and its subdivision.
void read_own_node(const Item& own, const json::References& references, Node& node);

/// Reads that of a material, which takes the place of all else in it.
Material read_own_material(const Item& own, const json::References& references);

/// Reads that of a camera, whose keys are added to what glTF gives.
void read_own_camera(const Item& own, Camera& camera);

/// The polygons and the creases of a primitive, as in MeshData.
struct Topology {
  std::vector<uint32_t> polygon_sizes;
  std::vector<Crease> creases;
};

/// The file has each polygon as a fan. Those that are concave are triangulated again.
Topology read_own_topology(const Item& own, const Document& document, const AccessorData& positions,
                           std::span<UVec3> triangles);

/// Returns the transforms with which a node instances its children, in place of showing them once.
std::vector<Transform> read_own_instances(const json::Entry& reference, const Document& document);

}  // namespace twinray::io::gltf
