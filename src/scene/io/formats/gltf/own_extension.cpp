#include "scene/io/formats/gltf/own_extension.h"

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>
#include "scene/io/common/warnings.h"
#include "scene/io/meshops/triangulate.h"

namespace twinray::io::gltf {

void read_own_scene(const Item& own, const json::References& references, Warnings& warnings, FileContents& contents) {
  for (const json::Entry& text : own.list("warnings"))
    warnings.add(own.location().file->path().string(), text.as_string());
  if (const auto environment = own.find("environment"))
    contents.environment = json::read_object<Environment>(*environment, references);
  contents.settings.fps = own.number("fps", contents.settings.fps);
}

void read_own_node(const Item& own, const json::References& references, Node& node) {
  json::Object object(own.entry());
  if (const auto light = object.take("light")) node.light = json::read_object<Light>(*light, references);
  if (const auto shape = object.take("shape")) node.shape = json::read_object<Shape>(*shape);
  json::take_fields(object, node.subdivision);
}

Material read_own_material(const Item& own, const json::References& references) {
  json::Object object(own.entry());
  Material material;
  json::take_fields(object, material.bsdf_params, references);
  json::take_fields(object, material, references);
  object.finish();
  return material;
}

void read_own_camera(const Item& own, Camera& camera) {
  if (!own) return;
  json::Object object(own.entry());
  json::take_fields(object, camera);
}

Topology read_own_topology(const Item& own, const Document& document, const AccessorData& positions,
                           std::span<UVec3> triangles) {
  Topology topology;
  if (const auto polygons = own.find("polygons")) topology.polygon_sizes = read_indices(document, *polygons);
  std::vector<uint32_t> corners;
  std::vector<Vec3> outline;
  std::vector<UVec3> cut;
  for (const uint32_t size : topology.polygon_sizes) {
    if (size < 3 || size - 2 > triangles.size()) own.location().fail("the polygons do not make up the triangles");
    corners = {triangles[0].x, triangles[0].y};
    for (const UVec3 triangle : triangles.first(size - 2)) corners.push_back(triangle.z);
    outline.resize(size);
    std::ranges::transform(corners, outline.begin(), [&](uint32_t corner) { return positions.at<3>(corner); });
    cut.clear();
    triangulate(outline, cut);
    std::ranges::transform(cut, triangles.begin(),
                           [&](UVec3 each) { return UVec3(corners[each.x], corners[each.y], corners[each.z]); });
    triangles = triangles.subspan(size - 2);
  }

  for (const json::Entry& crease : own.list("creases")) {
    const std::vector<json::Entry> parts = crease.items(3, "numbers: two vertices and a sharpness");
    topology.creases.push_back({parts[0].as_whole_number({}), parts[1].as_whole_number({}), parts[2].as_float()});
  }
  return topology;
}

std::vector<Transform> read_own_instances(const json::Entry& reference, const Document& document) {
  const AccessorData matrices = read_accessor(document, reference, {16, 16});
  if (matrices.count() > limits::placed_nodes)
    reference.fail(fmt::format("is over the limit of {} nodes", limits::placed_nodes));
  std::vector<Transform> transforms;
  transforms.reserve(matrices.count());
  for (size_t index = 0; index < matrices.count(); ++index)
    transforms.emplace_back(glm::make_mat4(&matrices.values[16 * index]));
  return transforms;
}

}  // namespace twinray::io::gltf
