#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "app/cli/program.h"
#include "base/image/identity.h"
#include "base/image/image_file.h"
#include "base/read_file.h"

// Tests of renders that are interrupted or fail. No test here depends on how long anything takes.

namespace twinray::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Stopping : public ProgramTest {
 protected:
  const std::string endless = "scene.json --cpu --threads 1 --size 8x8 --spp 2000000000 ";
  const Conditions on_terminal{.environment = {"TERM=xterm"}, .error_stream = ErrorStream::terminal};

  Result stop_with(int signal, const std::string& arguments, const Conditions& conditions) const {
    Program program(folder.path(), endless + arguments, conditions);
    EXPECT_TRUE(program.wait_for_message(" left"));
    program.send(signal);
    return program.finish();
  }

  /// Sends the signal over and over, and reads nothing until the program has gone.
  static Result signal_until_exit(Program& program, int signal) {
    for (; !program.has_ended(); std::this_thread::sleep_for(std::chrono::milliseconds(20))) program.send(signal);
    return program.finish();
  }
};

TEST_F(Stopping, InterruptSavesAPartialImageAndKeepsTheFinishedOne) {
  folder.write("a.exr", "finished earlier");
  const Result result = stop_with(SIGINT, "-o a.exr -o b.png --stats stats.json", {});
  EXPECT_EQ(result.status, 130);
  EXPECT_THAT(file_names(), ElementsAre("a.exr", "a.partial.exr", "b.partial.png", "scene.json", "stats.json"));
  EXPECT_EQ(read_file(at("a.exr")), "finished earlier");

  const std::string stats = read_file(at("stats.json"));
  EXPECT_EQ(json_at(stats, "/partial"), "true");
  EXPECT_THAT(result.errors, HasSubstr("stopped at " + json_at(stats, "/spp") +
                                       " of 2000000000 spp; the partial image is in a.partial.exr, b.partial.png"));
  EXPECT_THAT(result.errors, AllOf(ContainsRegex("\n +0%  [0-9.]+ .?.?rays/s  [^\n]* left\n"), Not(HasSubstr("\r"))));

  const Image image = read_image(at("a.partial.exr"));
  EXPECT_EQ('"' + image_hash(image) + '"', json_at(stats, "/image_hash"));
  EXPECT_GT(image.at(0, 0).y, 0);
  EXPECT_THAT(read_file(at("a.partial.exr")), HasSubstr("twinray:partial\0string\0\4\0\0\0true"s));
}

TEST_F(Stopping, TerminationDoesTheSameAndATerminalGetsABar) {
  const Result result = stop_with(SIGTERM, "", on_terminal);
  EXPECT_EQ(result.status, 143);
  EXPECT_THAT(file_names(), ElementsAre("scene.json", "scene.partial.png"));
  EXPECT_THAT(result.errors, ContainsRegex("\r\x1b\\[K\\[\\.+\\] +0% [^\n]* left\r\x1b\\[Kwarning: stopped"));
}

TEST_F(Stopping, SecondSignalDoesNotWaitForTheSaving) {
  ASSERT_EQ(mkfifo(at("scene.partial.png").c_str(), 0600), 0);  // Nobody reads it, so saving would never end.
  Program program(folder.path(), endless, on_terminal);
  ASSERT_TRUE(program.wait_for_message(" left"));
  EXPECT_EQ(signal_until_exit(program, SIGINT).status, 130);
}

TEST_F(Stopping, SignalBeforeAnySampleSavesNothing) {
  Program program(folder.path(), endless, {.error_stream = ErrorStream::full_pipe});  // It stalls at its first line.
  program.wait_until_it_handles(SIGTERM);
  program.send(SIGTERM);
  EXPECT_EQ(program.finish().status, 143);
  EXPECT_THAT(file_names(), Not(testing::Contains(HasSubstr(".png"))));
}

TEST_F(Stopping, FullDiskKeepsTheOldFileAndSavesWhatFits) {
  folder.write("big.pfm", "finished earlier");
  const Result result =
      render("--cpu scene.json -o big.pfm -o small.png --stats stats.json", {.file_size_limit = 2000});
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(result.errors, HasSubstr("error: big.pfm: cannot be written: File too large"));
  EXPECT_EQ(read_file(at("big.pfm")), "finished earlier");
  EXPECT_THAT(file_names(), ElementsAre("big.pfm", "scene.json", "small.png"));
}

TEST_F(Stopping, ResultThatCannotBePrintedIsAFailure) {
  const Result result = render("info scene.json", {.file_size_limit = 10});
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(result.errors, HasSubstr("standard output cannot be written"));
}

TEST_F(Stopping, RunningOutOfHostMemoryIsSaidPlainly) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start in a limited address space";
#endif
  expect_refusal("--cpu --quiet --threads 1 scene.json --size 16384x16384", 3, "out of memory",
                 {.memory_limit = 1U << 30});
}

}  // namespace
}  // namespace twinray::test
