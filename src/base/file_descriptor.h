#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

namespace twinray {

/// Passes on the result of a POSIX call, or throws std::system_error if it says that the call failed.
template <typename Result>
Result check_posix(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

/// Owns a POSIX file descriptor. Its functions throw std::system_error.
class FileDescriptor {
 public:
  /// Takes the result of a call such as open().
  explicit FileDescriptor(int number) : number_(check_posix(number)) {}

  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  ~FileDescriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }

  void write(std::string_view bytes) const {
    while (!bytes.empty())
      bytes.remove_prefix(check_posix(TEMP_FAILURE_RETRY(::write(number_, bytes.data(), bytes.size()))));
  }

  /// Closes the file. Unlike the destructor this reports failure, which on a network file system may be the first sign
  /// of a full disk.
  void close() { check_posix(::close(std::exchange(number_, -1))); }

 private:
  int number_;
};

}  // namespace twinray
