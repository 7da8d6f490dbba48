#include "app/viewer/workspace/asset_loader.h"

#include "base/error.h"
#include "base/read_file.h"
#include "scene/io/edit.h"

namespace twinray::viewer {
namespace {

namespace fs = std::filesystem;

SharedVoxels load_first_grid(const fs::path& path, std::span<const std::string> names) {
  try {
    return load_voxels(path, names.front());
  } catch (const InputError&) {
    if (names.size() == 1) throw;
    return load_first_grid(path, names.subspan(1));
  }
}

}  // namespace

void AssetLoader::load_image(const fs::path& path, const std::function<void(const SharedImage&)>& use) {
  const auto job = [this, path, use]() -> Task {
    const auto image = std::make_shared<const TextureImage>(path.filename().string(), read_file(path), absolute(path));
    return [this, image, path, use] {
      use(image);
      file_.watch_added({&path, 1});
    };
  };
  worker_.run(job,
              [this](const std::exception_ptr& error) { notices_.add_failure("The image was not opened", error); });
}

void AssetLoader::ask_for_image(ControlId control, std::vector<std::string> extensions) {
  const auto keep = [this, control](const SharedImage& image) {
    loaded_for_ = control;
    loaded_ = image;
  };
  prompts_.file_question = {.title = "Open an image",
                            .suggestion = file_.folder(),
                            .extensions = std::move(extensions),
                            .on_answer = [this, keep](const fs::path& path) { load_image(path, keep); }};
}

void AssetLoader::load_grid(ControlId control, const fs::path& path, const std::vector<std::string>& names) {
  const auto job = [=, this]() -> Task {
    return [this, control, path, voxels = load_first_grid(path, names)] {
      loaded_for_ = control;
      loaded_ = voxels;
      file_.watch_added({&path, 1});
    };
  };
  worker_.run(job, [this](const std::exception_ptr& error) { notices_.add_failure("The grid was not opened", error); });
}

void AssetLoader::ask_for_grid(ControlId control, const std::vector<std::string>& names) {
  prompts_.file_question = {.title = "Open a grid",
                            .suggestion = file_.folder(),
                            .extensions = {".vdb", ".nvdb", ".vol"},
                            .on_answer = [=, this](const fs::path& path) { load_grid(control, path, names); }};
}

}  // namespace twinray::viewer
