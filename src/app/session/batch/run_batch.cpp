#include "app/session/batch/run_batch.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "app/session/batch/annotator.h"
#include "app/session/batch/receipt.h"
#include "app/session/batch/supervisor.h"
#include "app/session/batch/worker.h"
#include "app/session/job/progress_display.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/printable.h"
#include "base/read_file.h"
#include "base/write_file.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

/// The log, to which each line is added in one write, so that shards may share it.
class Log {
 public:
  explicit Log(fs::path path) : path_(std::move(path)) {
    make_folder(path_);
    guarded([&] { file_.emplace(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE)); });
  }

  void add(std::string_view line) const {
    guarded([&] { file_.value().write(line); });
  }

 private:
  void guarded(const std::function<void()>& work) const try { work(); } catch (const std::system_error& error) {
    throw write_error(path_, error.code());
  }

  fs::path path_;
  std::optional<FileDescriptor> file_;
};

class Batch final : public BatchClient {
 public:
  Batch(const BatchOptions& options, std::vector<BatchModel> models, FrameScheduler* scheduler, bool is_first)
      : options_(options), models_(std::move(models)), scheduler_(scheduler), reporter_{options.render.quiet} {
    if (options.log) log_.emplace(*options.log);
    if (!reporter_.quiet && is_first) display_.emplace();
  }

  std::optional<uint64_t> next(bool is_idle) override {
    if (scheduler_ != nullptr && !is_idle && (has_run_out_ || scheduler_->would_wait())) return std::nullopt;
    const uint64_t index = scheduler_ != nullptr ? scheduler_->next().index : handed_out_;
    has_run_out_ = index >= models_.size();
    if (has_run_out_) return std::nullopt;
    ++handed_out_;
    furthest_ = max(furthest_, index + 1);
    return index;
  }

  const BatchModel& model(uint64_t index) const override { return models_.at(index); }

  bool finished(uint64_t index, const Outcome& outcome, double seconds) override {
    ++counts_[outcome.status];
    ++finished_;
    if (outcome.status == ModelStatus::done) images_ += outcome.images;
    if (log_) log_->add(log_line(models_[index], outcome, seconds));
    if (outcome.status == ModelStatus::failed) {
      erase_display();
      const std::string& path = models_[index].path.native();
      print_error(
          printable(outcome.cause.starts_with(path) ? outcome.cause : fmt::format("{}: {}", path, outcome.cause)));
    }
    for (const std::string& warning :
         outcome.status == ModelStatus::done ? outcome.warnings : std::vector<std::string>()) {
      ++warnings_;
      if (!log_) warn(warning);
    }
    return outcome.status != ModelStatus::failed || !options_.stops_at_failure;
  }

  void show_progress(double models_under_way) override {
    if (!display_) return;
    // Other processes are taken to have finished the models that were handed out before this one's latest.
    const uint64_t done = finished_ + max(furthest_, handed_out_) - handed_out_;
    const auto all = static_cast<double>(models_.size());
    display_->show(fmt::format("{} of {}", done, format_count(models_.size(), "model")),
                   min((static_cast<double>(done) + models_under_way) / all, 1.0),
                   static_cast<double>(counts_[ModelStatus::skipped]) / all);
  }

  void say(const std::string& line) override {
    erase_display();
    reporter_.say(line);
  }

  void warn(const std::string& line) override {
    erase_display();
    print_warning(line);
  }

  ExitStatus conclude(double seconds) {
    display_.reset();
    const uint64_t failed = counts_[ModelStatus::failed];
    std::string text = fmt::format("Rendered {} of {} in {}", format_count(images_, "image"),
                                   format_count(counts_[ModelStatus::done], "model"), format_duration(seconds));
    if (const uint64_t skipped = counts_[ModelStatus::skipped]; skipped > 0)
      text += fmt::format("; {} had been finished before", skipped);
    if (failed > 0) text += fmt::format("; {} failed", failed);
    reporter_.say(text);
    if (options_.log && warnings_ > 0)
      print_warning(fmt::format("{} has {}", options_.log->string(), format_count(warnings_, "warning")));
    return failed > 0 ? ExitStatus::bad_input : ExitStatus::done;
  }

 private:
  void erase_display() const {
    if (display_) display_->erase();
  }

  const BatchOptions& options_;
  std::vector<BatchModel> models_;
  FrameScheduler* scheduler_;
  Reporter reporter_;
  std::optional<Log> log_;
  std::optional<ProgressDisplay> display_;
  bool has_run_out_ = false;
  uint64_t handed_out_ = 0, furthest_ = 0, finished_ = 0, images_ = 0, warnings_ = 0;
  std::map<ModelStatus, uint64_t> counts_;
};

/// Joins the annotations of all models that are finished, whichever run or shard they belong to. Another shard may
/// finish more meanwhile and then write first, so this looks again afterwards.
void join_annotations(const BatchPlan& plan) {
  const fs::path whole = plan.layout.base() / coco_name;
  remove_temporary_files({&whole, 1});
  std::optional<std::vector<fs::path>> joined;
  for (uint32_t failures = 0;;) {
    std::vector<fs::path> parts = Receipt::find_outputs(plan, coco_name);
    if (parts == joined) return;
    try {
      join_coco_files(parts, whole);
      joined = std::move(parts);
    } catch (const OutputError&) {
      // Each shard that finishes meanwhile takes the temporary file for that of a killed run.
      if (++failures > plan.options.shard.count) throw;
    }
  }
}

void check_outputs(const BatchOptions& options, const BatchPlan& plan, std::span<const BatchModel> models) {
  if (models.size() > 1 && !plan.layout.tells_models_apart())
    throw InputError("with more than one model, each output needs {scene} in its name");
  if (std::error_code ignored; options.log && is_regular_file(*options.log, ignored) && !is_stream(*options.log)) {
    const MappedFile earlier(*options.log);
    if (!earlier.bytes().empty() && !earlier.bytes().starts_with(R"({"scene")"))
      throw InputError(options.log->string() + ": the file exists, and is not the log of a batch");
  }
  make_folder(plan.layout.base() / coco_name);
  if (const fs::path base = "." / plan.layout.base(); faccessat(AT_FDCWD, base.c_str(), W_OK, AT_EACCESS) != 0)
    throw write_error(plan.layout.base(), {errno, std::generic_category()});
}

}  // namespace

ExitStatus run_batch(const BatchOptions& options, FrameScheduler* scheduler, bool is_first) {
  if (options.worker_device) run_batch_worker(options);
  const Stopwatch stopwatch;
  const BatchPlan plan(options);
  std::vector<std::string> warnings;
  const std::vector<BatchModel> all = find_models(options.inputs, warnings);
  if (is_first) std::ranges::for_each(warnings, print_warning);
  check_outputs(options, plan, all);

  std::vector<BatchModel> own;
  Hasher names;
  for (size_t index = options.shard.index; index < all.size(); index += options.shard.count)
    names.add(own.emplace_back(all[index]).name + '\n');
  if (scheduler != nullptr) scheduler->join({{"hash of the flags", plan.hash}}, names.text(), own.size());

  Batch batch(options, std::move(own), scheduler, is_first);
  try {
    supervise(options, batch);
  } catch (const DeviceError&) {
    if (scheduler != nullptr) scheduler->give_back();
    throw;
  }
  if (is_first && options.annotations.contains(AnnotationFormat::coco) && plan.layout.tells_models_apart())
    join_annotations(plan);
  return batch.conclude(stopwatch.seconds());
}

}  // namespace twinray
