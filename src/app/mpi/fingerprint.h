#pragma once

#include "app/mpi/link.h"
#include "app/session/output/checkpoint.h"

// How ranks make sure that they have the same job.

namespace twinray::mpi {

void send_fingerprint(const Link& link, const Fingerprint& fingerprint);
Fingerprint receive_fingerprint(const Link& link);

Fingerprint with_build(Fingerprint fingerprint, const std::string& flat_hash);

/// On rank 0. Throws InputError if the fingerprint that the other rank has sent is not `own`.
void expect_fingerprint(const Link& link, const Fingerprint& own);

}  // namespace twinray::mpi
