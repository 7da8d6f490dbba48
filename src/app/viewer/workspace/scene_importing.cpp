// The edits that read files: importing a model, and taking something else from one that is there.

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include "app/viewer/edit/navigation.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/workspace/scene_file.h"
#include "scene/io/edit.h"
#include "scene/io/formats/json/field_text.h"
#include "scene/query/subject.h"

namespace twinray::viewer {

namespace fs = std::filesystem;

void SceneFile::import(const fs::path& path) {
  when_idle([this, path] {
    const auto job = [this, path, root = options_.loading.root, before = deps_.document.snapshot(),
                      version = deps_.document.version()]() -> Task {
      const std::string text = fmt::format(R"({{"nodes": [{{"name": {}, "file": {}}}]}})",
                                           io::json::name_text(unused_node_name(*before, path.stem())),
                                           io::json::name_text(absolute(path).native()));
      const auto edited =
          std::make_shared<const EditedScene>(edited_scene(*before, {.text = text, .root = root, .path = "import"}));
      return [this, path, version, edited] {
        if (deps_.document.version() != version) return import(path);  // The edits since then must not be lost.
        const size_t earlier_nodes = deps_.document.scene().nodes().size();
        const bool is_empty = deps_.document.scene().node(Scene::root).children.empty();
        deps_.document.close_step();
        deps_.document.edit("Import " + path.filename().string(), [&](Scene& scene, NodePath& selection) {
          scene = edited->scene;
          if (is_empty && !scene.camera.motion)
            set_camera(scene, {}, frame_subject(scene.camera, subject_of(scene), scene.settings.aspect()));
          selection = {scene.node(Scene::root).children.back()};
        });
        deps_.document.close_step();
        watch_added(edited->files);
        for (const std::string& warning : edited->warnings) deps_.notices.add(Severity::warning, warning);
        const size_t lights = std::ranges::count_if(edited->scene.nodes() | std::views::drop(earlier_nodes),
                                                    [](const Node& node) { return node.light.has_value(); });
        const std::string brought = lights > 0 ? ", which brings " + format_count(lights, "light") : "";
        deps_.notices.add(Severity::info, "Imported " + path.filename().string() + brought);
      };
    };
    begin("Importing " + path.filename().string(), job,
          [this](const std::exception_ptr& error) { deps_.notices.add_failure("Not imported", error); });
  });
}

void SceneFile::ask_to_import() {
  deps_.prompts.file_question = {.title = "Import a model",
                                 .suggestion = folder(),
                                 .extensions = scene_extensions(),
                                 .on_answer = [this](const fs::path& path) { import(path); }};
}

void SceneFile::switch_variant(const VariantSource& source, std::optional<size_t> index) {
  const auto change = [=](Scene& scene, LoadOptions& /*options*/) {
    const bool is_still_there = source.node ? static_cast<size_t>(*source.node) < scene.nodes().size() &&
                                                  scene.node(*source.node).file.record &&
                                                  scene.node(*source.node).file.record->file == source.file
                                            : scene.model == source.file;
    if (!is_still_there) throw InputError("the model has changed meanwhile");
    choose_variant(scene, source, index);
  };
  reread("Variant " + (index ? source.file->variants.at(*index) : "Default"), change, true);
}

void SceneFile::load_animations() {
  reread("Animation", [](const Scene& scene, LoadOptions& options) { options.selection.time = scene.time(); }, false);
}

void SceneFile::reread(const std::string& label, const std::function<void(Scene&, LoadOptions&)>& change,
                       bool is_edit) {
  when_idle([=, this] {
    const auto fail = [this](const std::exception_ptr& error) { deps_.notices.add_failure("Not changed", error); };
    Scene changed = deps_.document.scene();
    LoadOptions options{.root = root()};
    try {
      change(changed, options);
    } catch (const InputError&) {
      return fail(std::current_exception());
    }
    const auto job = [=, this, before = deps_.document.version()]() -> Task {
      return [=, this, loaded = std::make_shared<const LoadedScene>(read_again(changed, options))] {
        Document& document = deps_.document;
        if (document.version() != before) return reread(label, change, is_edit);  // Keep the edits since then.
        const bool stays_saved = !is_edit && !document.is_modified();
        const float time = document.scene().time();
        document.close_step();
        document.edit_selected(label, [&](Scene& scene, NodePaths& selected) {
          selected = find_again(scene, selected, loaded->scene);
          scene = loaded->scene;
        });
        document.close_step();
        document.set_time(time);
        if (stays_saved) document.mark_saved(document.version());
        if (is_edit) watch_added(loaded->files);
        deps_.notices.add(Severity::info, label + " is loaded");
      };
    };
    begin("Loading", job, fail);
  });
}

}  // namespace twinray::viewer
