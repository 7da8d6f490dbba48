#include "app/mpi/remote_worker.h"

#include <fmt/format.h>

#include <cstring>

#include "app/mpi/fingerprint.h"
#include "base/error.h"
#include "render/flatten/storage/hash.h"

namespace twinray::mpi {
namespace {

enum class Request : uint8_t { handshake, set_guide, set_active_pixels, trace, clear_film, film, shut_down };

/// Every request but `shut_down` is answered by a status, and then by its result or an error message.
enum class Status : uint8_t { done, bad_input, device_failed };

/// A guide as a message: its constants, its nodes and its cells.
std::vector<uint32_t> words_of(const FlatGuide& guide) {
  std::vector<uint32_t> words;
  const auto append = [&]<typename Record>(const Record* records, size_t count) {
    words.resize(words.size() + count * sizeof(Record) / sizeof(uint32_t));
    std::memcpy(std::to_address(words.end()) - count * sizeof(Record) / sizeof(uint32_t), records,
                count * sizeof(Record));
  };
  append(&guide.constants, 1);
  append(guide.nodes.span().data(), guide.nodes.size());
  append(guide.cells.span().data(), guide.cells.size());
  return words;
}

FlatGuide guide_from(std::span<const uint32_t> words) {
  std::span bytes = std::as_bytes(words);
  const auto take = [&]<typename Record>(std::vector<Record> records) {
    std::memcpy(static_cast<void*>(records.data()), bytes.data(), std::span(records).size_bytes());
    bytes = bytes.subspan(std::span(records).size_bytes());
    return records;
  };
  FlatGuide guide{take(std::vector<kernel::GuideConstants>(1)).front()};
  const size_t cells = bytes.size() / (sizeof(kernel::GuideNode) + sizeof(kernel::GuideCell));
  guide.nodes.assign(take(std::vector<kernel::GuideNode>(cells)));
  guide.cells.assign(take(std::vector<kernel::GuideCell>(cells)));
  return guide;
}

class RemoteWorker final : public Worker {
 public:
  RemoteWorker(Link link, Fingerprint fingerprint) : link_(link), fingerprint_(std::move(fingerprint)) {}

  std::string name() const override { return fmt::format("rank {}, {}", link_.peer(), device_name_); }

  uint64_t upload(const FlatScene& scene) override try {
    if (scene.guide.cells.size() > 0) {
      send_request(Request::set_guide, words_of(scene.guide));
      return 0;
    }
    send_request(Request::handshake);
    device_name_ = link_.receive<std::string>();
    initial_tile_size_ = link_.receive_one<uint64_t>();
    expect_fingerprint(link_, with_version_and_scene(fingerprint_, hash_of_arrays(scene)));
    shape_ = scene.constants.film;
    return 0;
  } catch (const FrozenRank&) {
    return 0;  // An error here would end the job. The next request fails too, and that drops this worker.
  }

  void set_active_pixels(std::span<const uint32_t> pixels) override {
    send_request(Request::set_active_pixels, pixels);
  }

  kernel::TraceStats trace(const WorkTile& tile) override {
    send_request(Request::trace, std::array{tile.first_pixel, tile.pixel_count, tile.first_sample, tile.sample_count});
    return link_.receive_one<kernel::TraceStats>();
  }

  uint64_t initial_tile_size() const override { return initial_tile_size_; }
  void clear_film() override { send_request(Request::clear_film); }

  Film film() const override {
    send_request(Request::film);
    Film film;
    film.shape = shape_;
    film.sums = link_.receive<std::vector<kernel::FixedSum>>();
    film.counts = link_.receive<std::vector<uint32_t>>();
    film.background_counts = link_.receive<std::vector<uint32_t>>();
    return film;
  }

 private:
  void send_request(Request request, std::span<const uint32_t> arguments = {}) const {
    link_.send_one(request);
    link_.send(arguments);
    const auto status = link_.receive_one<Status>();
    if (status == Status::done) return;
    const std::string message = fmt::format("rank {}: {}", link_.peer(), link_.receive<std::string>());
    if (status == Status::bad_input) throw InputError(message);
    throw DeviceError(message);
  }

  Link link_;
  Fingerprint fingerprint_;
  std::string device_name_;
  uint64_t initial_tile_size_ = 0;
  kernel::FilmShape shape_;
};

/// Carries out one request. Everything that can fail is done before the status is sent.
void answer(const Link& link, Request request, std::span<const uint32_t> arguments, WorkerState& state,
            Heartbeat& heartbeat) {
  Worker& worker = state.renderer.worker();
  if (request == Request::handshake) {
    const Fingerprint fingerprint = with_version_and_scene(state.fingerprint, state.renderer.scene_hash());
    link.send_one(Status::done);
    link.send(state.renderer.device_name());
    link.send_one(worker.initial_tile_size());
    send_fingerprint(link, fingerprint);
  } else if (request == Request::set_guide) {
    state.renderer.set_guide(guide_from(arguments));
    link.send_one(Status::done);
  } else if (request == Request::trace) {
    kernel::TraceStats stats;
    heartbeat.watch([&] { stats = worker.trace({arguments[0], arguments[1], arguments[2], arguments[3]}); });
    link.send_one(Status::done);
    link.send_one(stats);
  } else if (request == Request::film) {
    const Film film = worker.film();
    link.send_one(Status::done);
    link.send(film.sums);
    link.send(film.counts);
    link.send(film.background_counts);
  } else {
    request == Request::clear_film ? worker.clear_film() : worker.set_active_pixels(arguments);
    link.send_one(Status::done);
  }
}

}  // namespace

std::unique_ptr<Worker> make_remote_worker(Link link, Fingerprint fingerprint) {
  return std::make_unique<RemoteWorker>(link, std::move(fingerprint));
}

void send_shutdown(Link link) { link.try_send(Request::shut_down); }

void serve(Link link, Heartbeat& heartbeat, const std::function<WorkerState()>& prepare) {
  std::optional<WorkerState> state;
  std::exception_ptr failure;
  try {
    state = prepare();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }

  for (Request request{}; (request = link.receive_one<Request>()) != Request::shut_down;) {
    const auto arguments = link.receive<std::vector<uint32_t>>();
    try {
      if (failure) std::rethrow_exception(failure);
      answer(link, request, arguments, state.value(), heartbeat);
    } catch (const std::exception& error) {
      link.send_one(dynamic_cast<const InputError*>(&error) != nullptr ? Status::bad_input : Status::device_failed);
      link.send(std::string_view(error.what()));
    }
  }
}

}  // namespace twinray::mpi
