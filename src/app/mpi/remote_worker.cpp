#include "app/mpi/remote_worker.h"

#include <fmt/format.h>

#include "app/mpi/fingerprint.h"
#include "base/error.h"
#include "render/flatten/storage/hash.h"

namespace twinray::mpi {
namespace {

enum class Request : uint8_t { introduce, set_active_pixels, trace, clear_film, film, dismiss };

/// Each request but the last is answered by one of these, and then by its result or by a message.
enum class Verdict : uint8_t { done, bad_input, device_failed };

class RemoteWorker final : public Worker {
 public:
  RemoteWorker(Link link, Fingerprint fingerprint) : link_(link), fingerprint_(std::move(fingerprint)) {}

  std::string name() const override { return fmt::format("rank {}, {}", link_.peer(), device_name_); }

  uint64_t upload(const FlatScene& scene) override try {
    ask(Request::introduce);
    device_name_ = link_.receive<std::string>();
    small_tile_ = link_.receive_one<uint64_t>();
    expect_fingerprint(link_, with_build(fingerprint_, hash_of_arrays(scene)));
    shape_ = scene.constants.film;
    return 0;
  } catch (const FrozenRank&) {
    return 0;  // An error here would end the job. The next request fails too, and that drops this worker.
  }

  void set_active_pixels(std::span<const uint32_t> pixels) override { ask(Request::set_active_pixels, pixels); }

  kernel::TraceStats trace(const WorkTile& pass) override {
    ask(Request::trace, std::array{pass.first_pixel, pass.pixel_count, pass.first_sample, pass.sample_count});
    return link_.receive_one<kernel::TraceStats>();
  }

  uint64_t small_tile() const override { return small_tile_; }
  void clear_film() override { ask(Request::clear_film); }

  Film film() const override {
    ask(Request::film);
    Film film;
    film.shape = shape_;
    film.sums = link_.receive<std::vector<kernel::FixedSum>>();
    film.counts = link_.receive<std::vector<uint32_t>>();
    film.background_counts = link_.receive<std::vector<uint32_t>>();
    return film;
  }

 private:
  void ask(Request request, std::span<const uint32_t> arguments = {}) const {
    link_.send_one(request);
    link_.send(arguments);
    const auto verdict = link_.receive_one<Verdict>();
    if (verdict == Verdict::done) return;
    const std::string message = fmt::format("rank {}: {}", link_.peer(), link_.receive<std::string>());
    if (verdict == Verdict::bad_input) throw InputError(message);
    throw DeviceError(message);
  }

  Link link_;
  Fingerprint fingerprint_;
  std::string device_name_;
  uint64_t small_tile_ = 0;
  kernel::FilmShape shape_;
};

/// Whatever can fail comes before the verdict.
void answer(const Link& link, Request request, std::span<const uint32_t> arguments, Servant& servant,
            Heartbeat& heartbeat) {
  Worker& worker = servant.renderer.worker();
  if (request == Request::introduce) {
    const Fingerprint fingerprint = with_build(servant.fingerprint, servant.renderer.scene_hash());
    link.send_one(Verdict::done);
    link.send(servant.renderer.device_name());
    link.send_one(worker.small_tile());
    send_fingerprint(link, fingerprint);
  } else if (request == Request::trace) {
    kernel::TraceStats stats;
    heartbeat.watch([&] { stats = worker.trace({arguments[0], arguments[1], arguments[2], arguments[3]}); });
    link.send_one(Verdict::done);
    link.send_one(stats);
  } else if (request == Request::film) {
    const Film film = worker.film();
    link.send_one(Verdict::done);
    link.send(film.sums);
    link.send(film.counts);
    link.send(film.background_counts);
  } else {
    request == Request::clear_film ? worker.clear_film() : worker.set_active_pixels(arguments);
    link.send_one(Verdict::done);
  }
}

}  // namespace

std::unique_ptr<Worker> make_remote_worker(Link link, Fingerprint fingerprint) {
  return std::make_unique<RemoteWorker>(link, std::move(fingerprint));
}

void dismiss(Link link) { link.send_farewell(Request::dismiss); }

void serve(Link link, Heartbeat& heartbeat, const std::function<Servant()>& prepare) {
  std::optional<Servant> servant;
  std::exception_ptr failure;
  try {
    servant = prepare();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }

  for (Request request{}; (request = link.receive_one<Request>()) != Request::dismiss;) {
    const auto arguments = link.receive<std::vector<uint32_t>>();
    try {
      if (failure) std::rethrow_exception(failure);
      answer(link, request, arguments, servant.value(), heartbeat);
    } catch (const std::exception& error) {
      link.send_one(dynamic_cast<const InputError*>(&error) != nullptr ? Verdict::bad_input : Verdict::device_failed);
      link.send(std::string_view(error.what()));
    }
  }
}

}  // namespace twinray::mpi
