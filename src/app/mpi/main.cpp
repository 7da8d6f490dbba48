#include "app/flags/batch_flags.h"
#include "app/flags/job_flags.h"
#include "app/flags/render_flags.h"
#include "app/flags/value_flags.h"
#include "app/mpi/frame_scheduler.h"
#include "app/mpi/gpu_assignment.h"
#include "app/mpi/remote_worker.h"
#include "app/mpi/world.h"
#include "app/session/batch/run_batch.h"
#include "app/session/job/fingerprint.h"
#include "app/session/job/render_job.h"
#include "app/session/job/run_job.h"
#include "app/session/job/sequence.h"
#include "app/session/job/stop_signals.h"
#include "app/session/setup/console.h"
#include "app/session/setup/devices.h"

namespace twinray::mpi {
namespace {

/// Gives each GPU to one rank. The remaining ranks use the CPU or, under --gpu, share the GPUs. All ranks must call it.
void choose_device(RenderOptions& options, const World& world) {
  const std::vector<std::string> own = options.device == Device::cpu ? std::vector<std::string>() : visible_gpus();
  const auto [index, is_first] = assign_gpus(world.gather(own)).at(world.rank);
  options.resources.gpu_index = index;
  if (!options.device) options.device = is_first && !find_gpu_problem(index) ? Device::gpu : Device::cpu;
}

/// Shuts the other ranks down when rank 0 leaves the job, whether it returns or throws.
class ShutdownGuard {
 public:
  explicit ShutdownGuard(const World& world) : world_(world) {}
  ShutdownGuard(const ShutdownGuard&) = delete;
  ShutdownGuard& operator=(const ShutdownGuard&) = delete;

  ~ShutdownGuard() {
    for (int rank = 1; rank < world_.size; ++rank) send_shutdown(world_.link_to(rank));
  }

 private:
  const World& world_;
};

/// Parses the command line. Returns the help or the version, if it asks for that.
std::optional<std::string> parse(std::span<char*> arguments, const World& world, RenderOptions& options,
                                 JobOptions& job) {
  ArgumentParser parser("render-mpi", "Twinray's render, shared among MPI ranks: mpirun -n 8 render-mpi scene.json");
  parser.add_version_flag();
  Command command = parser.command();
  add_render_flags(command, options);
  add_job_flags(command, options, job);
  command.remove_flag("--devices");
  command.remove_flag("--all-variants");
  double tile_timeout = 60;
  add_value_flag(command, "--rank-timeout", "TIME", tile_timeout, parse_seconds,
                 "Go on without a rank whose device has hung for this long; by default 1m");
  parser.set_footer("For data sets, see render-mpi batch --help.");
  std::optional<std::string> help = parser.parse(static_cast<int>(arguments.size()), arguments.data());
  options.scene.flags = scene_flags_of(command);
  world.heartbeat().set_tile_timeout(tile_timeout);
  return help;
}

/// Renders one image on rank 0, with every other rank as a remote worker.
ExitStatus run_root(const World& world, const RenderOptions& options, const JobOptions& job) {
  const ShutdownGuard shutdown_guard(world);
  return run_job(options, job, [&](Renderer& renderer, const Fingerprint& fingerprint) {
    for (int rank = 1; rank < world.size; ++rank)
      renderer.add_worker(make_remote_worker(world.link_to(rank), fingerprint));
  });
}

/// Loads the scene on a rank other than 0, and traces the tiles that rank 0 sends.
ExitStatus run_worker(const World& world, RenderOptions options, JobOptions job) {
  stop_signals::defer_first();  // Rank 0 gets the signal too, and will want this rank's samples.
  serve(world.link_to(0), world.heartbeat(), [&] {
    const OpenedScene opened = inspect_scene(options.scene);
    const RenderRegion region = adopt_output(opened.scene.output, options, job);
    WorkerState state{Renderer(options.device.value(), options.resources),
                      fingerprint_of(opened, options.scene, region)};
    state.renderer.update(opened.scene, region);
    return state;
  });
  return ExitStatus::done;
}

/// Parses the command line of `render-mpi batch`, and returns the help if it asks for that.
std::optional<std::string> parse_batch(std::span<char*> arguments, BatchOptions& options) {
  ArgumentParser parser("render-mpi", "Twinray's render, shared among MPI ranks");
  Command command = parser.command().add_subcommand("batch", batch_summary);
  add_batch_flags(command, options);
  command.remove_flag("--devices");
  parser.hide_constraints_in_help();
  std::optional<std::string> help = parser.parse(static_cast<int>(arguments.size()), arguments.data());
  note_batch_arguments(command, std::vector<const char*>(arguments.begin(), arguments.end()), options);
  return help;
}

bool is_batch(std::span<char*> arguments) { return arguments.size() > 1 && std::string_view(arguments[1]) == "batch"; }

/// A batch's worker is a child of a rank, and no rank itself.
bool is_batch_worker(std::span<char*> arguments) {
  return is_batch(arguments) && arguments.size() > 2 && std::string_view(arguments[2]).starts_with("--worker=");
}

ExitStatus run_batch_worker(std::span<char*> arguments) {
  BatchOptions options;
  parse_batch(arguments, options);
  const ThreadLimit thread_limit(options.render.resources);
  return run_batch(options);
}

ExitStatus run(std::span<char*> arguments, const World& world) {
  BatchOptions batch;
  RenderOptions options{.scene = {.hides_warnings = world.rank != 0}};
  JobOptions job;
  bool renders = false;
  std::optional<InputError> failure;
  try {
    const std::optional<std::string> help =
        is_batch(arguments) ? parse_batch(arguments, batch) : parse(arguments, world, options, job);
    if (help && world.rank == 0) print_result(*help);
    renders = !help;
  } catch (const InputError& error) {
    failure = error;
  }

  // Every rank comes this far, so that none is left waiting for another.
  const int rendering = World::count(renders);
  const int in_sequence = World::count(renders && is_sequence(options, job));
  const int in_batch = World::count(is_batch(arguments));
  if (failure && (world.rank == 0 || rendering > 0)) throw InputError(*failure);
  if (rendering < world.size) return ExitStatus::done;
  if (in_sequence % world.size != 0 || in_batch % world.size != 0)
    throw InputError("some ranks were asked for one image, and others for many");
  if (in_batch > 0) {
    choose_device(batch.render, world);
    return run_batch(batch, make_frame_scheduler(world).get(), world.rank == 0);
  }

  choose_device(options, world);
  const ThreadLimit thread_limit(options.resources);
  if (in_sequence > 0) return run_sequence(options, job, make_frame_scheduler(world).get());
  return world.rank == 0 ? run_root(world, options, job) : run_worker(world, options, job);
}

}  // namespace
}  // namespace twinray::mpi

int main(int argc, char** argv) {
  std::optional<twinray::mpi::World> world;
  const int status = twinray::run_program([&] {
    if (twinray::mpi::is_batch_worker(std::span(argv, argc)))
      return twinray::mpi::run_batch_worker(std::span(argv, argc));
    world.emplace();
    twinray::stop_signals::install();
    return twinray::mpi::run(std::span(argv, argc), *world);
  });
  if (world) world->finish(status);
  return status;
}
