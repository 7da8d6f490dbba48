#include "base/write_file.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <climits>
#include <csignal>
#include <future>

#include "base/error.h"
#include "base/file_descriptor.h"
#include "base/read_file.h"
#include "support/files.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// While this object lives, file permissions apply to this thread even if it runs as root.
class WithoutPrivileges {
 public:
  WithoutPrivileges() { setfsuid(nobody); }
  WithoutPrivileges(const WithoutPrivileges&) = delete;
  WithoutPrivileges& operator=(const WithoutPrivileges&) = delete;
  ~WithoutPrivileges() { setfsuid(geteuid()); }

  /// Whether the user was changed. Some containers do not let root become another user.
  static bool took_effect() { return setfsuid(static_cast<uid_t>(-1)) != 0; }

 private:
  static constexpr uid_t nobody = 65534;
};

/// While it lives, writing past `bytes` in any file fails, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : old_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &old_limit_);
    const rlimit limit{bytes, old_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }

  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;

  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_limit_);
    std::ignore = std::signal(SIGXFSZ, old_handler_);
  }

 private:
  sighandler_t old_handler_;
  rlimit old_limit_{};
};

class WriteFile : public testing::Test {
 protected:
  fs::path at(const fs::path& name) const { return folder.path() / name; }
  ptrdiff_t count_entries() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  static void expect_refusal(const fs::path& path, const std::string& cause) {
    const auto refuses = ThrowsMessage<OutputError>(AllOf(HasSubstr(path.string()), HasSubstr(cause)));
    EXPECT_THAT([&] { check_writable(path); }, refuses);
    EXPECT_THAT([&] { write_file(path, "new"); }, refuses);
  }

  test::TemporaryFolder folder;
};

TEST_F(WriteFile, CreatesAndReplacesLeavingNothingElse) {
  write_file(at("file"), "the first, and longer");
  write_file(at("file"), std::string("a\0b", 3));
  EXPECT_EQ(read_file(at("file")), std::string("a\0b", 3));
  EXPECT_EQ(count_entries(), 1);
}

TEST_F(WriteFile, AReaderGetsTheOldFileOrTheNewOneWhole) {
  const std::array<std::string, 2> versions{"short", "and a longer one"};
  const fs::path path = folder.write("file", versions[0]);
  auto writer = std::async(std::launch::async, [&] {
    for (size_t round = 0; round < 500; ++round) write_file(path, versions[round % 2]);
  });
  do {
    ASSERT_THAT(read_file(path), testing::AnyOfArray(versions));
  } while (writer.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
  writer.get();
}

TEST_F(WriteFile, CheckingChangesNothing) {
  check_writable(at("new"));
  check_writable(folder.write("old", "old"));
  EXPECT_EQ(read_file(at("old")), "old");
  EXPECT_EQ(count_entries(), 1);
}

TEST_F(WriteFile, TakesTheLongestName) {
  write_file(at(std::string(NAME_MAX, 'n')), "new");
  EXPECT_EQ(read_file(at(std::string(NAME_MAX, 'n'))), "new");
  expect_refusal(at(std::string(NAME_MAX + 1, 'n')), "too long");
}

TEST_F(WriteFile, NewFileObeysUmaskAndReplacedFileKeepsItsPermissions) {
  const mode_t old_mask = umask(027);
  write_file(at("file"), "first");
  umask(old_mask);
  EXPECT_EQ(status(at("file")).permissions(), fs::perms{0640});

  permissions(at("file"), fs::perms{0604});
  write_file(at("file"), "second");
  EXPECT_EQ(status(at("file")).permissions(), fs::perms{0604});
}

TEST_F(WriteFile, WritesThroughLinksEvenToAFileThatIsNotThereYet) {
  create_directory(at("inner"));
  fs::create_symlink("inner/second", at("first"));
  fs::create_symlink("target", at("inner/second"));
  for (const char* contents : {"created", "replaced"}) {
    write_file(at("first"), contents);
    EXPECT_EQ(read_file(at("inner/target")), contents);
    EXPECT_TRUE(is_symlink(at("first")) && is_symlink(at("inner/second")));
  }
}

TEST_F(WriteFile, WritesIntoAPipeAndLeavesItAPipe) {
  ASSERT_EQ(mkfifo(at("pipe").c_str(), 0600), 0);
  check_writable(at("pipe"));  // There is no reader yet, so opening it would block.
  const FileDescriptor reader(open(at("pipe").c_str(), O_RDONLY | O_NONBLOCK));
  write_file(at("pipe"), "sent");

  std::array<char, 8> received{};
  EXPECT_EQ(read(reader.number(), received.data(), received.size()), 4);
  EXPECT_STREQ(received.data(), "sent");
  EXPECT_TRUE(is_fifo(at("pipe")));
}

TEST_F(WriteFile, FullDiskLeavesTheOldFileAndNoOther) {
  folder.write("file", "old");
  {
    const FileSizeLimit limit(100);
    EXPECT_THROW(write_file(at("file"), std::string(101, 'x')), OutputError);
    EXPECT_THROW(write_file(at("other"), std::string(101, 'x')), OutputError);
  }
  EXPECT_EQ(read_file(at("file")), "old");
  EXPECT_EQ(count_entries(), 1);
}

TEST_F(WriteFile, NamesWhatIsWrongWithAPath) {
  fs::create_symlink("loop", at("loop"));
  expect_refusal(at("missing/file"), "its folder does not exist");
  expect_refusal(folder.path(), "Is a directory");
  expect_refusal(folder.write("file", "old") / "below", "Not a directory");
  expect_refusal(at("loop"), "symbolic links");
}

TEST_F(WriteFile, RefusesAReadOnlyFileOrFolder) {
  permissions(folder.path(), fs::perms::all);
  permissions(folder.write("file", "old"), fs::perms{0444});
  create_directory(at("shut"));
  permissions(at("shut"), fs::perms{0555});

  const WithoutPrivileges unprivileged;
  if (!WithoutPrivileges::took_effect()) GTEST_SKIP() << "permissions do not bind root, and there is no other user";
  expect_refusal(at("file"), "Permission denied");
  expect_refusal(at("shut/file"), "Permission denied");
  EXPECT_EQ(read_file(at("file")), "old");
}

}  // namespace
}  // namespace twinray
