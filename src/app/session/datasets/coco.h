// COCO's format for instance segmentation and detection.

#pragma once

#include <span>

#include "app/session/datasets/dataset.h"
#include "app/session/datasets/pixel_box.h"

namespace twinray {

struct CocoAnnotation {
  uint32_t instance_id, class_id;
  std::string name;
  PixelBox box;
  std::string mask;  ///< In COCO's compressed run-length encoding.
};

/// Annotates those of the objects that the image shows. The ids run row by row.
std::vector<CocoAnnotation> annotate_for_coco(std::span<const LabelledObject> objects,
                                              std::span<const uint32_t> instance_ids, uint32_t width);

/// Returns a model's annotation file. There is a list of annotations for each image, and class N has the name at N - 1.
std::string coco_file(const Dataset& dataset, std::span<const std::vector<CocoAnnotation>> annotations,
                      std::span<const std::string> class_names);

/// Joins annotation files into one, with new ids and with the images' names relative to it. It holds one of them in
/// memory at a time. Throws InputError and OutputError.
void join_coco_files(std::span<const std::filesystem::path> parts, const std::filesystem::path& whole);

}  // namespace twinray
