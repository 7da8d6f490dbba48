#include "scene/io/importer/file_contents.h"

#include <algorithm>

namespace twinray::io {

void FileContents::render_with_first_camera() {
  if (cameras.empty()) return;
  follow_image_size({}, cameras.front().camera, settings);
  const auto has_that_size = [&](const NamedCamera& view) {
    return view.camera.image_width == settings.width && view.camera.image_height == settings.height;
  };
  if (std::ranges::all_of(cameras, has_that_size)) {
    for (NamedCamera& view : cameras) view.camera.image_width = view.camera.image_height = 0;
  }
  camera = cameras.front().camera;
}

}  // namespace twinray::io
