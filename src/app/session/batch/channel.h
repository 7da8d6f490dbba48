// A batch renders in worker processes, one for each device, so that a model which crashes or hangs takes nothing else
// with it. These are the messages between a worker and the supervisor that started it.

#pragma once

#include <optional>

#include "app/session/batch/record.h"

namespace twinray {

/// The descriptor at which a worker finds its end of the socket.
inline constexpr int worker_socket = 3;

/// What a worker sends. Each message starts with this and the index of a model. The supervisor sends only models: an
/// index, a path, a name and a root.
enum class Report : uint8_t {
  started,   ///< The device's description follows, and then why it is not a GPU, if one was tried.
  unusable,  ///< The device cannot be used. The cause follows, and the worker ends.
  progress,  ///< The fraction that is done follows.
  finished,  ///< The outcome follows.
  broken,    ///< The device failed, or memory ran out. The cause follows, and the worker ends.
};

/// Sends a record as one message. It fails silently if the other process has gone, or if it would wait and may not.
void send_record(int socket, const Record& record, bool may_wait = true);

/// Waits for a message, and returns nothing if the other process has gone.
std::optional<Record> receive_record(int socket);

}  // namespace twinray
