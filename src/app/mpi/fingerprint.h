#pragma once

#include "app/mpi/link.h"
#include "app/session/output/checkpoint.h"

// The ranks compare fingerprints to make sure that they all have the same job.

namespace twinray::mpi {

void send_fingerprint(const Link& link, const Fingerprint& fingerprint);
Fingerprint receive_fingerprint(const Link& link);

/// Adds the program's version and the hash of the flattened scene to a fingerprint.
Fingerprint with_version_and_scene(Fingerprint fingerprint, const std::string& flat_hash);

/// Receives another rank's fingerprint on rank 0. Throws InputError if it differs from `own`.
void expect_fingerprint(const Link& link, const Fingerprint& own);

}  // namespace twinray::mpi
