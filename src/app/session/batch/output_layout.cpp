#include "app/session/batch/output_layout.h"

#include <algorithm>

#include "base/error.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scene_placeholder = "{scene}";

bool names_model(const fs::path& pattern) { return has_placeholder(pattern, scene_placeholder); }

}  // namespace

OutputLayout::OutputLayout(const BatchOptions& options) {
  const RenderOptions& render = options.render;
  std::vector<fs::path> outputs = render.images;
  if (outputs.empty()) outputs = {render.aovs.empty() ? "out/{scene}/{frame}.png" : "out/{scene}/{frame}.exr"};
  for (const fs::path& output : outputs)
    std::ranges::move(image_files_of(output, render.aovs), std::back_inserter(patterns_));
  check_aovs_have_a_file(patterns_, render.aovs);
  for (const ImageFile& pattern : patterns_) {
    check_image_format(pattern.path);
    if (std::ranges::count(patterns_, pattern.path, &ImageFile::path) > 1)
      throw InputError(pattern.path.string() + ": two outputs go to this file");
  }

  // The folders that all of a model's images share are those which filling in an image's labels leaves as they are.
  const fs::path raw = outputs.front().parent_path();
  const fs::path filled = filled_pattern(patterns_.front().path, {.camera = "camera", .frame = 0}).parent_path();
  fs::path shared;
  for (auto part = raw.begin(), other = filled.begin(); part != raw.end() && *part == *other; ++part, ++other) {
    shared /= *part;
    if (!names_model(shared)) base_ = shared;
    if (names_model(*part)) prefix_ = shared / "";
  }
  if (prefix_.empty()) prefix_ = names_model(outputs.front()) ? base_ / "{scene}." : base_ / "";
}

bool OutputLayout::tells_models_apart() const { return std::ranges::all_of(patterns_, names_model, &ImageFile::path); }

std::string OutputLayout::prefix_of(const std::string& model) const {
  return filled_in(prefix_, scene_placeholder, model);
}

std::vector<ImageFile> OutputLayout::files_of(const std::string& model, const FileLabels& labels) const {
  std::vector<ImageFile> files = patterns_;
  // The model's name goes in last, so that nothing in it is taken for a placeholder.
  for (ImageFile& file : files) file.path = filled_in(filled_pattern(file.path, labels), scene_placeholder, model);
  return files;
}

std::string OutputLayout::describe() const {
  std::string text;
  for (const ImageFile& pattern : patterns_) text.append(pattern.path.lexically_proximate(base_)).push_back('\0');
  return text;
}

}  // namespace twinray
