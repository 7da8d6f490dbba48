#pragma once

#include "app/session/batch/shots.h"
#include "app/session/datasets/bop.h"
#include "app/session/datasets/coco.h"
#include "app/session/datasets/colmap.h"

namespace twinray {

/// The instances of a posed scene that have a class. If none has and there is no list of classes, they all have
/// class 1.
class LabelledObjects {
 public:
  LabelledObjects(const Scene& scene, bool has_class_list);

  std::span<const LabelledObject> objects() const { return objects_; }

  /// Finds the whole silhouette of each object, in one of the views that the renderer holds.
  std::vector<Silhouette> silhouettes(const Renderer& renderer, uint32_t view) const;

 private:
  std::vector<LabelledObject> objects_;
  std::vector<Bounds> bounds_;
  std::vector<std::vector<uint32_t>> shapes_;  ///< For each object, the indices of its shapes.
  size_t shape_count_ = 0;
};

/// Describes a model's images for the label formats. Of several colour files, it prefers a PNG or a JPEG.
Dataset dataset_of(const BatchModel& model, const BatchPlan& plan, const OpenedScene& opened,
                   std::span<const Shot> shots);

/// Gathers what the camera and annotation formats need from a model's images, and writes their files.
class Annotator {
 public:
  Annotator(const BatchPlan& plan, Dataset dataset);

  const Dataset& dataset() const { return dataset_; }

  /// The AOVs that add() reads. If there are any, it must be called for every image.
  std::vector<Aov> aovs() const;
  bool needs_objects() const { return !plan_.options.annotations.empty(); }
  bool needs_silhouettes() const { return plan_.options.annotations.contains(AnnotationFormat::bop); }

  /// Returns the further files that a format needs of an image.
  std::vector<ImageFile> files_of(size_t image) const;

  /// Takes one image, and returns the masks that it wrote. Threads may add different images at once.
  std::vector<std::filesystem::path> add(size_t image, const RenderResult& result, const Display& display,
                                         std::span<const LabelledObject> objects,
                                         std::span<const Silhouette> silhouettes);

  /// Returns the contents of the files that describe all images, by their names after the data set's prefix.
  std::map<std::string, std::string> files() const;

 private:
  const BatchPlan& plan_;
  Dataset dataset_;
  std::vector<std::vector<SeedPoint>> points_;
  std::vector<std::vector<CocoAnnotation>> coco_;
  std::vector<std::vector<BopObject>> bop_;
};

inline constexpr std::string_view coco_name = "coco.json";

}  // namespace twinray
