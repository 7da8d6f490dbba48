#include "render/flatten/object_extras.h"

#include <fmt/format.h>

#include <map>

#include "base/error.h"
#include "render/flatten/geometry/motion.h"
#include "render/flatten/geometry/transforms.h"

namespace twinray {
namespace {

const Medium* if_detailed(const std::optional<Medium>& medium) {
  return medium && medium->is_detailed() ? &*medium : nullptr;
}

const Medium* detailed_medium_of(const Scene& scene, const PlacedShape& shape) {
  return shape.material && shape.is_drawn() ? if_detailed(scene.material(*shape.material).medium) : nullptr;
}

}  // namespace

void ExtrasFlattener::update(const Scene& scene, std::span<const PlacedShape> shapes, const MaterialNeeds& needs,
                             const AttributeStore& attributes, const LightGroups& groups) {
  const bool has_media = has(needs.features, kernel::KernelFeatures::detailed_media);
  if (!has_media && !has(needs.features, kernel::KernelFeatures::texture_graphs)) shapes = {};
  std::vector<const Medium*> media{if_detailed(scene.environment.medium)};
  for (const PlacedShape& shape : shapes) media.push_back(detailed_medium_of(scene, shape));
  std::erase(media, nullptr);
  grids_.update(media);

  std::vector<kernel::Volume> volumes(arrays_->volumes.span().data(), arrays_->volumes.span().data() + needs.volumes);
  std::vector<kernel::VolumeDetail> details(has_media ? volumes.size() : 0);
  if (const Medium* medium = if_detailed(scene.environment.medium)) {
    volumes.front().is_detailed = 1;
    details.front() = grids_.detail_of(*medium, {});
  }

  // The shapes that make up one solid have one material and one transform, and must share a volume.
  std::map<std::tuple<MaterialId, uint32_t, bool, TransformKey>, uint32_t> known;
  std::vector<kernel::ObjectExtras> extras(shapes.size());
  for (size_t index = 0; index < shapes.size(); ++index) {
    const PlacedShape& shape = shapes[index];
    if (!shape.is_drawn()) continue;
    const DVec3 size = scale_of(scene.node(shape.node).shape.value());
    const Run run = shape.mesh != nullptr ? attributes.graph_inputs_of(**shape.mesh) : Run();
    extras[index] = {0, run.first, run.count, size};
    const Medium* medium = detailed_medium_of(scene, shape);
    if (medium == nullptr) continue;

    const Affine world_from_node = shape.world_from_shape * Affine::scaling(1.0 / size);
    const bool has_grids = medium->has_grids();
    const bool moves = has_grids && MotionTrack::of(static_cast<uint32_t>(index), *arrays_).moves();
    const TransformKey transform = has_grids ? transform_key_of(world_from_node) : TransformKey{};
    const uint32_t group = groups.index_of(shape.roles);
    const auto [entry, is_new] = known.try_emplace({shape.material.value(), group, moves, transform}, volumes.size());
    extras[index].volume = entry->second;
    if (!is_new) continue;
    if (volumes.size() > limits::solids)
      throw InputError(
          fmt::format("the scene is over the limit of {} volumes, with one for each place of a grid", limits::solids));
    volumes.push_back(arrays_->volumes[arrays_->materials[material_index(shape.material)].volume]);
    volumes.back().is_detailed = 1;
    details.push_back(grids_.detail_of(*medium, moves ? Affine::scaling(1.0 / size) : world_from_node));
    if (moves) details.back().track = static_cast<uint32_t>(index);
    details.back().light_group = group;
  }
  arrays_->volumes.assign(volumes);
  arrays_->volume_details.assign(details);
  arrays_->object_extras.assign(extras);
}

}  // namespace twinray
