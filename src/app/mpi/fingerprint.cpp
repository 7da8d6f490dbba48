#include "app/mpi/fingerprint.h"

#include <fmt/format.h>

#include "base/error.h"

namespace twinray::mpi {

void send_fingerprint(const Link& link, const Fingerprint& fingerprint) {
  link.send_one(fingerprint.size());
  for (const auto& [name, value] : fingerprint) {
    link.send(name);
    link.send(value);
  }
}

Fingerprint receive_fingerprint(const Link& link) {
  Fingerprint fingerprint;
  for (auto count = link.receive_one<size_t>(); count > 0; --count) {
    const auto name = link.receive<std::string>();
    fingerprint[name] = link.receive<std::string>();
  }
  return fingerprint;
}

Fingerprint with_version_and_scene(Fingerprint fingerprint, const std::string& flat_hash) {
  fingerprint["release"] = TWINRAY_VERSION;
  fingerprint["flattened scene"] = flat_hash;
  return fingerprint;
}

void expect_fingerprint(const Link& link, const Fingerprint& own) {
  if (const auto mismatch = find_mismatch(receive_fingerprint(link), own))
    throw InputError(fmt::format("rank {} has another scene than rank 0: {}", link.peer(), *mismatch));
}

}  // namespace twinray::mpi
