#include "app/session/batch/model_job.h"

#include <algorithm>
#include <atomic>

#include "app/session/batch/annotator.h"
#include "app/session/batch/downloaded_views.h"
#include "app/session/batch/open_model.h"
#include "app/session/batch/receipt.h"
#include "app/session/output/metadata.h"
#include "app/session/renderer/faults.h"
#include "app/session/setup/playback.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/write_file.h"
#include "scene/io/formats/ply/writer.h"
#include "scene/query/world_mesh.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

/// Renders the images of a model that has been opened.
class ModelJob {
 public:
  ModelJob(const BatchModel& model, const BatchPlan& plan, const OpenedScene& opened,
           const std::function<void(double)>& on_progress)
      : model_(model),
        plan_(plan),
        options_(plan.options),
        opened_(opened),
        on_progress_(on_progress),
        shots_(shots_of(model, opened.scene, plan)),
        annotator_(plan, dataset_of(model, plan, opened, shots_)),
        warnings_(opened.warnings) {
    std::set<Aov> aovs(options_.render.aovs.begin(), options_.render.aovs.end());
    for (const Aov aov : annotator_.aovs()) aovs.insert(aov);
    request_ = {.denoiser = options_.job.denoiser, .aovs = {aovs.begin(), aovs.end()}, .region = options_.job.region};
    id_metadata_ = metadata_of_ids(opened.scene, options_.render.aovs);
    check_encoding(opened.scene.output, options_.render.aovs);
  }

  ModelJob(const ModelJob&) = delete;
  ModelJob& operator=(const ModelJob&) = delete;

  /// The writers refer to this job, so it waits for them however it ends.
  ~ModelJob() {
    for (const std::future<void>& write : writes_) {
      if (write.valid()) write.wait();
    }
  }

  Outcome run(bool was_begun, const std::function<Pools&()>& pools) {
    plan_chunks(was_begun);
    if (!chunks_.empty()) render_chunks(pools());
    write_model_files();
    if (was_begun) remove_temporary_files(outputs_);
    std::ranges::sort(late_warnings_);
    warnings_.insert(warnings_.end(), late_warnings_.begin(), late_warnings_.end());
    return {.status = ModelStatus::done, .warnings = warnings_, .fit = opened_.fit, .images = shots_.size()};
  }

  std::span<const fs::path> outputs() const { return outputs_; }

 private:
  std::vector<ImageFile> files_of(size_t shot) const {
    std::vector<ImageFile> files = plan_.layout.files_of(model_.name, shots_[shot].labels);
    for (const ImageFile& further : annotator_.files_of(shot)) {
      if (std::ranges::count(files, further.path, &ImageFile::path) == 0) files.push_back(further);
    }
    return files;
  }

  Outputs outputs_of(size_t shot) const { return {files_of(shot), options_.render.aovs, options_.render.depth_scale}; }

  std::string hash_of(size_t shot) const {
    // The contents' hash covers an environment that is a file.
    const fs::path environment = plan_.environment_of(model_).value_or("its own");
    const bool is_file = std::ranges::count(opened_.files, environment) > 0;
    return Hasher()
        .add(fmt::format("{} {} {} {} {}", plan_.hash, opened_.contents_hash, is_file ? "" : environment.string(), shot,
                         model_.name))
        .text();
  }

  /// Makes the folders, and divides the images that are missing into runs that share a frame.
  void plan_chunks(bool was_begun) {
    constexpr size_t longest_chunk = 32;
    const bool may_skip = was_begun && !options_.overwrites && annotator_.aovs().empty();
    std::set<fs::path> folders;
    for (size_t shot = 0; shot < shots_.size(); ++shot) {
      for (const ImageFile& file : files_of(shot)) {
        if (folders.insert(file.path.parent_path()).second) make_folder(file.path);
        outputs_.push_back(file.path);
      }
      if (may_skip && outputs_of(shot).are_finished(hash_of(shot), opened_.files)) {
        ++written_;
        report_progress();
        continue;
      }
      if (chunks_.empty() || chunks_.back().size() == longest_chunk ||
          shots_[chunks_.back().front()].frame != shots_[shot].frame)
        chunks_.emplace_back();
      chunks_.back().push_back(shot);
    }

    std::set<fs::path> input_names;
    for (const fs::path& input : opened_.files) input_names.insert(input.filename());
    for (const fs::path& output : outputs_) {
      if (input_names.contains(output.filename())) check_is_not_an_input(output, opened_.files);
    }
  }

  /// A model with many images gets several renderers, so that one traces while another's images are downloaded.
  void render_chunks(Pools& pools) {
    std::vector<std::future<void>> threads(min(pools.renderers.size(), (chunks_.size() + 1) / 2));
    for (std::future<void>& thread : threads)
      thread = std::async(std::launch::async, [&] { stopping_on_error([&] { run_render_thread(pools); }); });
    for (const std::future<void>& thread : threads) thread.wait();
    for (std::future<void>& thread : threads) thread.get();
    for (std::future<void>& write : writes_) write.get();
  }

  void stopping_on_error(const std::function<void()>& work) try { work(); } catch (...) {
    has_failed_ = true;
    throw;
  }

  /// Renders chunks on one borrowed renderer until none is left.
  void run_render_thread(Pools& pools) {
    const auto on_step = [this] { report_progress(); };
    const std::shared_ptr<Renderer> renderer = pools.renderers.acquire(on_step);
    Scene scene = opened_.scene;
    std::shared_ptr<const LabelledObjects> objects;
    for (size_t index = 0; !has_failed_ && (index = next_chunk_++) < chunks_.size();) {
      const std::vector<size_t>& chunk = chunks_[index];
      const std::optional<uint32_t> frame = shots_[chunk.front()].frame;
      if (frame) go_to_frame(*frame, scene);
      if (annotator_.needs_objects() && (frame || !objects)) {
        objects = std::make_shared<LabelledObjects>(scene, !plan_.class_names.empty());
        if (objects->objects().empty())
          warn(model_.path.string() + ": it is not annotated, as --classes names neither it nor a folder above it");
      }
      std::vector<CameraView> views(chunk.size());
      std::ranges::transform(chunk, views.begin(), [&](size_t shot) { return shots_[shot].view; });

      const auto take = [&](size_t first, size_t count) {
        const auto downloaded =
            std::make_shared<const DownloadedViews>(*renderer, scene, request_, count, pools.buffers, on_step);
        for (const FaultWarning& warning : warnings_of(renderer->progress())) warn(warning.text);
        for (uint32_t view = 0; view < count; ++view) {
          std::vector<Silhouette> silhouettes;
          if (annotator_.needs_silhouettes()) silhouettes = objects->silhouettes(*renderer, view);
          std::future<void> write =
              pools.writers.add([=, this, shot = chunk[first + view], silhouettes = std::move(silhouettes)] {
                stopping_on_error([&] {
                  write_image_files(shot, downloaded->result(view, shots_[shot].view), objects.get(), silhouettes);
                });
              });
          const std::scoped_lock lock(mutex_);
          writes_.push_back(std::move(write));
        }
      };
      render_views(*renderer, scene, views, request_, take, on_step);
    }
  }

  void write_image_files(size_t shot, const RenderResult& result, const LabelledObjects* objects,
                         std::span<const Silhouette> silhouettes) {
    const Display& display = opened_.scene.display;
    Outputs::WriteOptions write_options{.display = display,
                                        .encoding = encoding_of(opened_.scene),
                                        .metadata = metadata_of(result.progress, result.setup, display),
                                        .warn = [this](std::string_view text) { warn(text); }};
    write_options.metadata.insert(id_metadata_.begin(), id_metadata_.end());
    write_options.metadata["twinray:render"] = hash_of(shot);
    if (const auto time = options_.render.scene.loading.selection.time)
      write_options.metadata["twinray:time"] = fmt::to_string(*time);
    outputs_of(shot).save_images(result, write_options);
    const std::vector<fs::path> masks =
        annotator_.add(shot, result, display,
                       objects != nullptr ? objects->objects() : std::span<const LabelledObject>(), silhouettes);
    ++written_;
    report_progress();
    const std::scoped_lock lock(mutex_);
    outputs_.insert(outputs_.end(), masks.begin(), masks.end());
  }

  void write_model_files() {
    std::map<std::string, std::string> files = annotator_.files();
    if (options_.writes_mesh) {
      const Placements placements = place(opened_.scene);
      if (std::ranges::any_of(placements.shapes, [](const PlacedShape& shape) { return shape.mesh == nullptr; }))
        warn("mesh.ply leaves out spheres, disks and cylinders, which have no triangles");
      MeshData mesh = world_mesh_of(placements);
      // Other programs take a PLY file's V to run upwards and its colours to be sRGB, and the mesh has no material
      // anyway.
      files[std::string(fitted_mesh_name)] =
          io::write_ply({std::move(mesh.positions), std::move(mesh.indices), std::move(mesh.normals)});
    }
    for (const auto& [name, contents] : files) {
      const fs::path& path = outputs_.emplace_back(annotator_.dataset().file(name));
      check_is_not_an_input(path, opened_.files);
      make_folder(path);
      write_file(path, contents);
    }
  }

  void warn(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(late_warnings_, text) == 0) late_warnings_.emplace_back(text);
  }

  void report_progress() const { on_progress_(static_cast<double>(written_) / static_cast<double>(shots_.size())); }

  const BatchModel& model_;
  const BatchPlan& plan_;
  const BatchOptions& options_;
  const OpenedScene& opened_;
  const std::function<void(double)>& on_progress_;
  std::vector<Shot> shots_;
  Annotator annotator_;
  ViewRequest request_;
  ImageMetadata id_metadata_;
  std::vector<std::string> warnings_;
  std::vector<std::vector<size_t>> chunks_;
  std::atomic<size_t> next_chunk_ = 0;
  std::atomic<size_t> written_ = 0;
  std::atomic<bool> has_failed_ = false;

  std::mutex mutex_;
  std::vector<std::string> late_warnings_;  ///< Those from rendering and writing, which arrive in any order.
  std::vector<fs::path> outputs_;
  std::vector<std::future<void>> writes_;
};

}  // namespace

Outcome render_model(const BatchModel& model, const BatchPlan& plan, const std::function<Pools&()>& pools,
                     const std::function<void(double)>& on_progress) {
  const SceneOptions options = plan.scene_options(model);
  const Receipt receipt(model, plan);
  Outcome outcome;
  try {
    if (const std::optional<Outcome> earlier = plan.options.overwrites ? std::nullopt : receipt.find_finished()) {
      outcome = *earlier;
      outcome.status = ModelStatus::skipped;
    } else {
      if (!plan.options.overwrites) receipt.check_same_model();
      // Earlier files no longer count as finished, even if the model now fails to load.
      const bool was_begun = receipt.exists();
      if (was_begun) receipt.begin();
      const OpenedScene opened = open_model(model, plan, options);
      outcome.warnings = opened.warnings;
      on_progress(0);
      ModelJob job(model, plan, opened, on_progress);
      if (!was_begun) receipt.begin();
      outcome = job.run(was_begun, pools);
      receipt.finish(opened.files, job.outputs(), outcome);
    }
  } catch (const InputError& error) {
    outcome = {.cause = error.what(), .warnings = outcome.warnings};
  } catch (const OutputError& error) {
    outcome = {.cause = error.what(), .warnings = outcome.warnings};
  }
  outcome.environment = options.loading.environment.value_or("");
  return outcome;
}

}  // namespace twinray
