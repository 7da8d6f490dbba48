#include "app/session/batch/channel.h"

#include <sys/socket.h>
#include <unistd.h>

namespace twinray {

void send_record(int socket, const Record& record, bool may_wait) {
  std::ignore = TEMP_FAILURE_RETRY(
      send(socket, record.bytes().data(), record.bytes().size(), MSG_NOSIGNAL | (may_wait ? 0 : MSG_DONTWAIT)));
}

std::optional<Record> receive_record(int socket) {
  constexpr size_t longest_message = size_t{1} << 17;
  thread_local std::string buffer(longest_message, '\0');
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket, buffer.data(), buffer.size(), 0));
  return size > 0 ? std::optional(Record(buffer.substr(0, size))) : std::nullopt;
}

}  // namespace twinray
