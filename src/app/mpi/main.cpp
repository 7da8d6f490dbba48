#include "app/flags/job_flags.h"
#include "app/mpi/dealer.h"
#include "app/mpi/gpu_assignment.h"
#include "app/mpi/remote_worker.h"
#include "app/mpi/world.h"
#include "app/session/job/fingerprint.h"
#include "app/session/job/render_job.h"
#include "app/session/job/run_job.h"
#include "app/session/job/sequence.h"
#include "app/session/job/stop_signals.h"
#include "app/session/setup/devices.h"

namespace twinray::mpi {
namespace {

/// Each GPU gets one rank. Any more take the CPU or, under --gpu, share the GPUs. All ranks must call it.
void choose_device(RenderOptions& options, const World& world) {
  const std::vector<std::string> own = options.device == Device::cpu ? std::vector<std::string>() : visible_gpus();
  const auto [index, is_first] = assign_gpus(world.gather(own)).at(world.rank);
  options.resources.gpu_index = index;
  if (!options.device) options.device = is_first && !find_gpu_problem(index) ? Device::gpu : Device::cpu;
}

/// Has the other ranks return, however this one does.
class Dismissal {
 public:
  explicit Dismissal(const World& world) : world_(world) {}
  Dismissal(const Dismissal&) = delete;
  Dismissal& operator=(const Dismissal&) = delete;

  ~Dismissal() {
    for (int rank = 1; rank < world_.size; ++rank) dismiss(world_.link_to(rank));
  }

 private:
  const World& world_;
};

/// Returns false if only help or the version was asked for, which is then printed.
bool parse(std::span<char*> words, const World& world, RenderOptions& options, JobOptions& job) {
  CLI::App app("Twinray's render, shared among MPI ranks: mpirun -n 8 render-mpi scene.json", "render-mpi");
  app.set_version_flag("--version", "Twinray " TWINRAY_VERSION, "Print the version and exit");
  add_render_flags(app, options);
  add_job_flags(app, options, job);
  app.remove_option(app.get_option("--devices"));
  double pass_timeout = 60;
  add_value_flag(app, "--rank-timeout", "TIME", pass_timeout, parse_seconds,
                 "Go on without a rank whose device has hung for this long; by default 1m");
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& request) {
    if (world.rank == 0) app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see render-mpi --help)", error.what()));
  }
  options.scene.flags = scene_flags_of(app);
  world.heartbeat().set_pass_timeout(pass_timeout);
  return true;
}

ExitStatus lead(const World& world, const RenderOptions& options, const JobOptions& job) {
  const Dismissal dismissal(world);
  return run_job(options, job, [&](Renderer& renderer, const Fingerprint& fingerprint) {
    for (int rank = 1; rank < world.size; ++rank)
      renderer.add_worker(make_remote_worker(world.link_to(rank), fingerprint));
  });
}

ExitStatus follow(const World& world, const RenderOptions& options, const JobOptions& job) {
  stop_signals::defer_first();  // Rank 0 gets the signal too, and will want this rank's samples.
  serve(world.link_to(0), world.heartbeat(), [&] {
    const OpenedScene opened = inspect_scene(options.scene);
    const RenderRegion region = region_of(options, job);
    Servant servant{Renderer(options.device.value(), options.resources), fingerprint_of(opened, options.scene, region)};
    servant.renderer.update(opened.scene, region);
    return servant;
  });
  return ExitStatus::done;
}

ExitStatus run(std::span<char*> words, const World& world) {
  RenderOptions options{.scene = {.hides_warnings = world.rank != 0}};
  JobOptions job;
  bool renders = false;
  std::optional<InputError> failure;
  try {
    renders = parse(words, world, options, job);
  } catch (const InputError& error) {
    failure = error;
  }

  // Every rank comes this far, so that none is left waiting for another.
  const int rendering = World::count(renders);
  const int in_sequence = World::count(renders && is_sequence(options, job));
  if (failure && (world.rank == 0 || rendering > 0)) throw InputError(*failure);
  if (rendering < world.size) return ExitStatus::done;
  if (in_sequence % world.size != 0) throw InputError("some ranks were asked for one image, and others for many");

  choose_device(options, world);
  const ThreadLimit thread_limit(options.resources);
  if (in_sequence > 0) return run_sequence(options, job, make_frame_scheduler(world).get());
  return world.rank == 0 ? lead(world, options, job) : follow(world, options, job);
}

}  // namespace
}  // namespace twinray::mpi

int main(int argc, char** argv) {
  std::optional<twinray::mpi::World> world;
  const int status = twinray::run_program([&] {
    world.emplace();
    twinray::stop_signals::install();
    return twinray::mpi::run(std::span(argv, argc), *world);
  });
  if (world) world->finish(status);
  return status;
}
