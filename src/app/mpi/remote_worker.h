#pragma once

#include <functional>

#include "app/mpi/link.h"
#include "app/session/output/checkpoint.h"
#include "app/session/renderer/renderer.h"
#include "render/device/worker.h"

// Rank 0 runs the job, and sees each other rank as one more Worker.

namespace twinray::mpi {

/// Makes rank 0's proxy for another rank. Each rank loads the scene itself, so the proxy's upload() sends only the path
/// guide, which rank 0 trains. It throws InputError if the other rank's scene differs.
std::unique_ptr<Worker> make_remote_worker(Link link, Fingerprint fingerprint);

/// Makes another rank return from serve(). Rank 0 must call it however the job has ended.
void send_shutdown(Link link);

/// What a rank needs to answer rank 0's requests.
struct WorkerState {
  Renderer renderer;  ///< It already holds the scene.
  Fingerprint fingerprint;
};

/// Answers rank 0's requests until it is shut down. If `prepare` throws, every request is answered with that error.
void serve(Link link, Heartbeat& heartbeat, const std::function<WorkerState()>& prepare);

}  // namespace twinray::mpi
