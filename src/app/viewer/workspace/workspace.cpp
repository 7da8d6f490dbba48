#include "app/viewer/workspace/workspace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/viewer/edit/keying.h"
#include "app/viewer/edit/navigation.h"
#include "app/viewer/edit/operations.h"
#include "base/error.h"
#include "base/write_file.h"
#include "scene/io/save.h"

namespace twinray::viewer {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void end_program(const std::exception_ptr& error) { std::rethrow_exception(error); }

}  // namespace

Workspace::Workspace(const Options& options, Task wake)
    : inbox(std::move(wake)),
      notices({options.quiet}),
      worker(inbox),
      file({document, inbox, worker, prompts, notices}, std::bind_front(&Workspace::on_loaded, this)),
      rendering(options, inbox, notices),
      preferences(options.preferences, notices),
      final_render(options.resources, inbox, notices),
      exits_when_done_(options.exits_when_done) {
  if (options.exits_when_done || !options.images.empty() || options.stats) outputs_.emplace(options);
  file.open_first(options.scene);
  rendering.choose_first_device(options, worker);
  if (options.reference) load_reference(*options.reference, end_program);
}

void Workspace::on_loaded(const OpenedScene& opened, const std::optional<fs::path>& path, bool is_reload) {
  if (!is_reload) {
    ++scenes_opened;
    viewpoint = {};
    replaced_environment = {};
    playhead.reset();
    rendering.mode.region.reset();
    thumbnails.clear();
    final_render.forget_plan();
    if (path) preferences.add_recent_file(*path);
  }
  if (outputs_) outputs_->check_against(opened);
  load_seconds_ = load_seconds_.value_or(opened.seconds);
  serial_before_load_ = rendering.serial();
}

Workspace::Updates Workspace::receive() {
  const Updates updates{.frame = rendering.receive_frame(), .other = inbox.run_tasks()};
  if (outputs_ && rendering.is_up_to_date() && rendering.frame()->is_final && rendering.mode.is_whole_render())
    write_outputs();
  if (rendering.is_up_to_date()) playhead.advance();
  return updates;
}

void Workspace::send() {
  if (file.has_scene()) rendering.request(document, camera(), final_render.is_running());
}

void Workspace::edit_selected(const std::string& label, const Document::ChangeOfSelected& change) {
  playhead.stop();  // Or an edit of an animated value would set a key in every frame.
  if (!file.has_scene()) return;
  try {
    document.edit_selected(label, [&](Scene& scene, NodePaths& selected) {
      change(scene, selected);
      scene.check_settings();
      fix_automatic_cameras(scene);
      key_edited_nodes(scene);
      check_animation(scene);
    });
  } catch (const InputError& error) {
    notices.add(Severity::warning, fmt::format("Not changed: {}", error.what()));
  }
}

void Workspace::edit_in_one_step(const std::string& label, const Document::ChangeOfSelected& change) {
  document.close_step();
  edit_selected(label, change);
  document.close_step();
}

double Workspace::aspect() const { return document.scene().settings.aspect(); }

Camera Workspace::movable_camera() const {
  if (viewpoint.is_free()) return camera();
  const std::optional<float> depth = rendering.frame() ? rendering.frame()->center_depth : std::nullopt;
  Camera still = camera().is_automatic() ? framed(camera(), {}, aspect()) : camera();
  still.motion = nullptr;
  return prepare_for_navigation(still, depth);
}

void Workspace::navigate(const std::function<Camera(const Camera&)>& move) {
  const Camera moved = move(movable_camera());
  viewpoint.moves_camera ? move_camera_to(moved) : viewpoint.move_to(moved);
}

void Workspace::move_camera_to(Camera view) {
  const std::optional<size_t> named = viewpoint.named(document.scene());
  view.motion = viewpoint.chosen(document.scene()).camera.motion;
  edit("Move the camera", [&](Scene& scene, NodePath& /*selection*/) { set_camera(scene, named, view); });
  viewpoint.choose(named);
}

void Workspace::select_at(Vec2 point, bool extends) {
  send();
  rendering.thread().pick(point, [this, extends](const Picked& hit) {
    const Scene& scene = document.scene();
    if (!is_valid_path(scene, hit.path)) return extends ? void() : document.select({});
    // A click adds a part of a model only to other parts of it.
    NodePath above = document.selection();
    if (extends) above = !above.empty() && is_shared(scene, above) ? selection_for_click(scene, above, {}) : NodePath();
    const NodePath clicked = selection_for_click(scene, hit.path, above);
    extends ? document.toggle(clicked) : document.select(clicked);
  });
}

void Workspace::trace_at(Vec2 point) {
  send();
  rendering.thread().trace(point, [this](const PixelPaths& paths) { traced_ = paths; });
}

void Workspace::compare_with_file(const fs::path& path) {
  load_reference(path, [this](const std::exception_ptr& error) { notices.add_failure("Not compared", error); });
}

void Workspace::load_reference(const fs::path& path, const BackgroundWorker::OnFailure& on_failure) {
  const auto job = [this, path]() -> Task {
    return [this, read = std::make_shared<const Reference>(read_reference(path))] { rendering.compare_with(read); };
  };
  worker.run(job, on_failure);
}

void Workspace::ask_to_compare_with_file() {
  prompts.file_question = {.title = "Compare with an image",
                           .suggestion = file.folder(),
                           .extensions = readable_image_extensions(),
                           .on_answer = [this](const fs::path& path) { compare_with_file(path); }};
}

void Workspace::save_image(const fs::path& path) {
  const auto write = [path](const RenderResult& result, const Scene& scene) {
    write_image(path, result.image, scene.display, metadata_of(result.progress, result.setup, scene.display),
                {.encoding = encoding_of(scene)});
    return fmt::format("Saved {}, with {} of {} spp", path.filename().string(), result.progress.complete_spp,
                       scene.settings.spp);
  };
  export_image(write, [this](const std::exception_ptr& error) {
    notices.add_failure("The image was not saved", error);
    if (exit_status_ == ExitStatus::done) exit_status_.reset();
  });
}

void Workspace::ask_to_save_image() {
  prompts.file_question = {.title = "Save the image",
                           .is_for_saving = true,
                           .suggestion = file.sibling(".png"),
                           .extensions = writable_image_extensions(),
                           .on_answer = [this](const fs::path& path) { save_image(path); }};
}

void Workspace::write_outputs() {
  const auto write = [outputs = *std::exchange(outputs_, std::nullopt), load_seconds = *load_seconds_,
                      since_start = since_start_](const RenderResult& result, const Scene& scene) {
    warn_of_faulty_samples(result.progress);
    const std::vector<fs::path> paths = outputs.save_images(result, scene);
    outputs.save_stats(result, load_seconds, since_start.seconds());
    return "Wrote " + list_of(paths);
  };
  export_image(write, [this](const std::exception_ptr& error) {
    exits_when_done_ ? end_program(error) : notices.add_failure("The image was not saved", error);
  });
  if (exits_when_done_) quit();
}

void Workspace::export_image(const ImageWriter& write, const BackgroundWorker::OnFailure& on_failure) {
  const auto fail = [this, on_failure](const std::exception_ptr& error) {
    --pending_writes_;
    on_failure(error);
  };
  ++pending_writes_;
  send();
  rendering.thread().capture(
      [this, write, fail](const std::shared_ptr<const RenderResult>& result, const Snapshot& scene) {
        const auto job = [this, write, result, scene]() -> Task {
          if (!result) throw OutputError("the scene has not been rendered");
          return [this, info = write(*result, *scene)] {
            --pending_writes_;
            notices.add(Severity::info, info);
          };
        };
        worker.run(job, fail);
      });
}

void Workspace::start_final_render() {
  if (!rendering.device() || !file.has_scene()) return;
  if (const auto problem = render_plan().find_problem()) return notices.add(Severity::warning, *problem);
  playhead.stop();
  const fs::path folder = file.folder();
  const Task start = [this, folder, plan = render_plan(), scene = document.snapshot(), device = *rendering.device()] {
    final_render.start(plan, scene, device, folder, file.root());
  };
  const std::optional<fs::path> existing = render_plan().find_file_in_the_way(folder);
  if (!existing) return start();
  prompts.questions.push_back({"Replace the files?",
                               fmt::format("{} already exists.", existing->filename().string()),
                               {{"Replace", start}, {"Cancel"}}});
}

void Workspace::quit() {
  const Task leave = [this] {
    if (outputs_) notices.add(Severity::warning, "closed before the render had finished, so no output was written");
    final_render.cancel();
    exit_status_ = outputs_ && exits_when_done_ ? ExitStatus::interrupted : ExitStatus::done;
  };
  const Task save_and_leave = [this, leave] { file.confirm_unsaved_edits(leave); };
  if (!final_render.is_running()) return save_and_leave();
  prompts.questions.push_back(
      {"Stop the render?", "The images that are finished will stay.", {{"Stop and quit", save_and_leave}, {"Cancel"}}});
}

void Workspace::stop(ExitStatus status) {
  save_recovery_file();
  final_render.cancel();
  exit_status_ = status;
}

void Workspace::save_recovery_file() {
  if (!document.is_modified()) return;
  const fs::path path = unused_path(file.sibling("").string() + ".recovered", ".json");
  const Snapshot scene = document.snapshot();
  document.mark_saved(document.version());  // One attempt is all that there is time for.
  save_scene(*scene, path, Assets::referenced);
  notices.add(Severity::warning, "stopped with unsaved edits, which are in " + path.string());
}

std::string Workspace::activity() const {
  if (!file.activity().empty()) return file.activity();
  const bool is_shown = rendering.frame() && rendering.frame()->serial > serial_before_load_;
  return is_shown || rendering.has_failed() ? "" : "Preparing " + file.name();
}

}  // namespace twinray::viewer
