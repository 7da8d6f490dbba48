#pragma once

#include <functional>

#include "app/mpi/link.h"
#include "app/session/output/checkpoint.h"
#include "app/session/renderer/renderer.h"
#include "render/device/worker.h"

// Rank 0 runs the job, and sees each other rank as one more Worker.

namespace twinray::mpi {

/// On rank 0. Its upload() sends nothing, and throws InputError unless the other rank has made the same scene.
std::unique_ptr<Worker> make_remote_worker(Link link, Fingerprint fingerprint);

/// On rank 0, however the job has ended: lets the other rank return from serve().
void dismiss(Link link);

struct Servant {
  Renderer renderer;  ///< With the scene.
  Fingerprint fingerprint;
};

/// On every other rank. If `prepare` throws, rank 0 is told why.
void serve(Link link, Heartbeat& heartbeat, const std::function<Servant()>& prepare);

}  // namespace twinray::mpi
