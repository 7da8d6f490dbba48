// How the Importer takes models from its cache, and puts them there.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "scene/io/common/paths.h"
#include "scene/io/importer/importer.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

/// Links in different folders lead to the same file, but each finds the files that it names beside itself.
fs::path model_key_of(const fs::path& path) {
  return identity_of(path) / absolute_path_of(path).parent_path().relative_path();
}

}  // namespace

FileContents Importer::copy_model(const fs::path& path, const Selection& selection) {
  Selection wanted = selection;
  wanted.normalization = {};
  if (wanted.time && wanted.playback != Playback::never) wanted.time = 0;  // finish() poses what plays.

  std::string key = fmt::format("model {:?} {} {} {} {}", model_key_of(path).string(),
                                wanted.time ? fmt::to_string(*wanted.time) : "", fmt::underlying(wanted.playback),
                                fmt::underlying(wanted.up), wanted.defines);
  for (const auto& [kind, member] : kinds_of_choice) {
    for (const Choices& choices : {wanted.choices, wanted.inherited_choices})
      key += choices.*member ? fmt::format(" {:?}", *(choices.*member)) : " -";
  }
  std::shared_ptr<const ModelCopy> model = cache_.find<ModelCopy>(key, access_);
  if (!model) {
    const size_t earlier_searches = access_.searches().size();
    model = read_for_copying(path, wanted);
    cache_.keep(key, model, model->bytes(), model->files, access_, access_.searches().subspan(earlier_searches));
  }

  if (copied_models_.insert(model).second)
    with_error_context(path.string(), [&] { triangles_.claim(model->triangles); });
  for (const fs::path& file : model->files) add_dependency(file);
  warnings_.add(model->warnings);
  for (const std::string& text : model->notes) note(text);
  if (model->is_animated) {
    animated_files_.insert(identity_of(path));
    note_animation();
  }
  FileContents contents = model->copy_into(scene_);
  contents.cached = model;
  return contents;
}

std::shared_ptr<const ModelCopy> Importer::read_for_copying(const fs::path& path, const Selection& selection) {
  std::shared_ptr<const ModelCopy> model;
  import_with({.formats = formats_, .may_be_saved = may_be_saved_, .outer = this}, [&](Importer& inner) {
    FileContents contents = inner.read_unchanged(path, selection);
    inner.flush_deferred_work();
    model = std::make_shared<const ModelCopy>(
        ModelCopy{std::move(inner.scene_), std::move(contents), inner.warnings_, inner.notes_, inner.dependencies_,
                  !inner.animated_files_.empty(), inner.triangles_.total(), inner.images_.decoded_bytes()});
    return LoadedScene();
  });
  return model;
}

}  // namespace twinray::io
