#include "app/session/batch/annotator.h"

#include <algorithm>

#include "app/session/datasets/nerf.h"
#include "base/lowercase.h"
#include "scene/query/instances.h"
#include "scene/query/placement.h"

namespace twinray {

LabelledObjects::LabelledObjects(const Scene& scene, bool has_class_list) {
  const SceneInstances found = find_instances(scene);
  const std::vector<PlacedShape> placed = place(scene).shapes;
  const std::vector<std::string> names = names_by_instance_id(scene);
  shape_count_ = placed.size();
  std::vector<std::vector<uint32_t>> drawn(found.instances.size());
  for (uint32_t shape = 0; shape < placed.size(); ++shape) {
    if (placed[shape].is_drawn() && !placed[shape].roles.shows_background())
      drawn[found.shapes[shape].instance].push_back(shape);
  }

  const bool has_classes = has_class_list || std::ranges::any_of(found.shapes, &ShapeLabel::class_id);
  for (uint32_t index = 0; index < drawn.size(); ++index) {
    uint32_t class_id = has_classes ? found.instances[index].class_id : 1;
    Bounds bounds;
    for (const uint32_t shape : drawn[index]) {
      if (class_id == 0) class_id = found.shapes[shape].class_id;
      bounds.extend(placed[shape].bounds());
    }
    if (class_id == 0 || drawn[index].empty()) continue;
    objects_.push_back({index + 1, class_id, names[index + 1], found.instances[index].world_from_instance});
    bounds_.push_back(bounds);
    shapes_.push_back(std::move(drawn[index]));
  }
}

std::vector<Silhouette> LabelledObjects::silhouettes(const Renderer& renderer, uint32_t view) const {
  std::vector<Silhouette> all;
  for (size_t index = 0; index < objects_.size(); ++index) {
    std::vector<bool> is_wanted(shape_count_);
    for (const uint32_t shape : shapes_[index]) is_wanted[shape] = true;
    all.push_back(renderer.silhouette(view, is_wanted, bounds_[index]));
  }
  return all;
}

Dataset dataset_of(const BatchModel& model, const BatchPlan& plan, const OpenedScene& opened,
                   std::span<const Shot> shots) {
  Dataset dataset{plan.layout.prefix_of(model.name), plan.size.width, plan.size.height, {}, opened.fit};
  for (const Shot& shot : shots) {
    DatasetImage image{.calibration = calibration_of(shot.view.camera, dataset.width, dataset.height)};
    const auto is_picture = [](const std::filesystem::path& path) {
      return lowercase_extension(path) == ".png" || lowercase_extension(path).starts_with(".jp");
    };
    for (const ImageFile& file : plan.layout.files_of(model.name, shot.labels)) {
      if (!file.aov && (image.color.empty() || (is_picture(file.path) && !is_picture(image.color))))
        image.color = file.path;
      if (file.aov == Aov::depth && is_picture(file.path)) image.depth = file.path;
    }
    dataset.images.push_back(std::move(image));
  }
  return dataset;
}

Annotator::Annotator(const BatchPlan& plan, Dataset dataset)
    : plan_(plan),
      dataset_(std::move(dataset)),
      points_(dataset_.images.size()),
      coco_(points_.size()),
      bop_(points_.size()) {}

std::vector<Aov> Annotator::aovs() const {
  std::vector<Aov> aovs;
  const bool has_points = plan_.options.cameras.contains(CameraFormat::colmap);
  if (has_points || needs_objects()) aovs.push_back(Aov::instance_id);
  if (has_points) aovs.push_back(Aov::position);
  if (needs_silhouettes()) aovs.push_back(Aov::depth);
  return aovs;
}

std::vector<ImageFile> Annotator::files_of(size_t image) const {
  if (!needs_silhouettes()) return {};
  return {{bop_image_path(dataset_, "rgb", image)}, {bop_image_path(dataset_, "depth", image), Aov::depth}};
}

std::vector<std::filesystem::path> Annotator::add(size_t image, const RenderResult& result, const Display& display,
                                                  std::span<const LabelledObject> objects,
                                                  std::span<const Silhouette> silhouettes) {
  std::vector<std::filesystem::path> masks;
  if (aovs().empty()) return masks;
  const std::span ids = result.aovs.values<const uint32_t>(slice_of(Aov::instance_id));
  if (plan_.options.cameras.contains(CameraFormat::colmap))
    points_[image] = choose_seed_points(result.image, display, result.aovs.values<const Vec3>(slice_of(Aov::position)),
                                        ids, points_.size());
  if (plan_.options.annotations.contains(AnnotationFormat::coco))
    coco_[image] = annotate_for_coco(objects, ids, dataset_.width);
  if (needs_silhouettes()) bop_[image] = write_bop_masks(dataset_, image, objects, silhouettes, ids, masks);
  return masks;
}

std::map<std::string, std::string> Annotator::files() const {
  const BatchOptions& options = plan_.options;
  std::map<std::string, std::string> files;
  if (dataset_.images.empty()) return files;
  if (options.cameras.contains(CameraFormat::nerf)) files["transforms.json"] = nerf_transforms(dataset_);
  if (options.cameras.contains(CameraFormat::colmap)) {
    for (auto& [name, text] : colmap_model(dataset_, points_)) files["sparse/0/" + name] = std::move(text);
  }
  if (options.annotations.contains(AnnotationFormat::coco))
    files[std::string(coco_name)] = coco_file(dataset_, coco_, plan_.class_names);
  if (needs_silhouettes())
    files.merge(bop_files(dataset_, bop_, options.render.depth_scale.value_or(default_depth_scale)));
  return files;
}

}  // namespace twinray
