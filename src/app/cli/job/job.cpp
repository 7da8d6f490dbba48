#include "app/cli/job/job.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/api/oidn.h"
#include "app/cli/common/replay.h"
#include "app/cli/job/stop_signals.h"
#include "app/cli/job/take.h"
#include "base/error.h"

namespace twinray::cli {
namespace {

/// Makes explicit the files that the flags imply.
void complete(RenderOptions& options, JobOptions& job) {
  if (job.denoiser == Denoiser::oidn) require_oidn();
  options.scene.plays = has_frames(options, job);
  if (job.scope.samples && !job.checkpoint) {
    // The part is its own checkpoint, so that a job which is stopped and started again loses nothing.
    const auto part = std::ranges::find_if(options.images, is_whole_exr);
    if (part == options.images.end()) {
      print_warning("there will be nothing to merge: --samples saves its sums in an .exr output or a --checkpoint");
    } else {
      job.checkpoint = *part;
      options.images.erase(part);
    }
  }
  if (options.images.empty() && !(job.checkpoint && job.scope.samples)) options.images = {default_image(options)};
}

Outputs outputs_of(const Shot& shot) { return Outputs(shot.options, shot.job.checkpoint, false); }

bool is_skipped(Production& production, const Shot& shot, const Outputs& outputs) {
  production.choose_view(shot);
  return (shot.job.skips_finished || shot.is_taken_over) &&
         outputs.are_finished(production.render_hash(shot), production.opened().files);
}

void join(Dealer& dealer, Production& production, const Sequence& sequence) {
  const Shot first = sequence.shot(0);
  production.set_up(first);
  production.renderer().update(production.opened().scene, production.scope());
  Fingerprint fingerprint = production.fingerprint(first.options.scene);
  fingerprint["number of images"] = std::to_string(sequence.size());
  fingerprint["spp"] = std::to_string(production.opened().scene.settings.spp);
  dealer.join(production.renderer(), fingerprint, sequence.size());
}

/// As take(), with errors that say which image it was.
bool take_numbered(Production& production, const Shot& shot, const Outputs& outputs, FileQueue& files) {
  const SceneOptions& scene = shot.options.scene;
  try {
    production.set_up(shot);
    return take(production, shot, outputs, files);
  } catch (const SampleError& error) {
    throw with_replay(error, scene);
  } catch (const InputError& error) {
    if (!scene.frame) throw;
    throw InputError(fmt::format("frame {}: {}", *scene.frame, error.what()));
  }
}

}  // namespace

ExitStatus run_job(RenderOptions options, JobOptions job, const Recruiter& recruit) {
  complete(options, job);
  const Shot shot = Shot::only(options, job);
  const Outputs outputs = outputs_of(shot);
  Production production(options, job);
  outputs.check_against(production.opened());
  if (is_skipped(production, shot, outputs)) {
    production.narrator().say("Skipped the image, whose files are there");
    return ExitStatus::done;
  }
  if (recruit) recruit(production.renderer(), production.fingerprint(options.scene));
  FileQueue files;
  const bool is_done = take(production, shot, outputs, files);
  files.finish();
  return production.exit_status(!is_done);
}

ExitStatus run_sequence(RenderOptions options, JobOptions job, Dealer* dealer) {
  complete(options, job);
  Production production(options, job);
  const Sequence sequence(options, job, production.opened().scene);
  if (dealer != nullptr) {
    join(*dealer, production, sequence);
    production.watch_pass = std::bind_front(&Dealer::watch, dealer);
  }
  production.narrator().say(
      fmt::format("{}: {}", describe_render(options.scene, production.opened().scene, production.renderer()),
                  format_count(sequence.size(), "image")));

  FileQueue files;
  uint64_t finished = 0;
  uint64_t skipped = 0;
  bool is_cut_short = false;
  for (uint64_t turn = 0; !is_cut_short; ++turn) {
    const auto [index, is_taken_over] = dealer != nullptr ? dealer->next() : Dealer::Deal{turn};
    if (index >= sequence.size()) break;
    Shot shot = sequence.shot(index);
    shot.is_taken_over = is_taken_over;
    const Outputs outputs = outputs_of(shot);
    outputs.check_against(production.opened());
    if (is_skipped(production, shot, outputs)) {
      ++skipped;
      continue;
    }
    is_cut_short = stop_signals::pending() || (finished > 0 && production.is_out_of_time()) ||
                   !take_numbered(production, shot, outputs, files);
    if (!is_cut_short) ++finished;
  }
  files.finish();

  if (dealer == nullptr) {
    production.narrator().say(fmt::format("Finished {} in {}{}", format_count(finished, "image"),
                                          format_duration(production.stopwatch().seconds()),
                                          skipped > 0 ? fmt::format(", and skipped {}", skipped) : ""));
  }
  if (is_cut_short) print_warning("stopped with images left, which --skip-finished will render");
  return production.exit_status(is_cut_short);
}

}  // namespace twinray::cli
