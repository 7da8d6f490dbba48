#pragma once

#include <zlib.h>

#include <map>
#include "base/error.h"
#include "base/inflate.h"
#include "base/read_file.h"
#include "scene/io/load.h"
#include "scene/query/summary.h"
#include "support/files.h"

namespace twinray::test {

/// Feeds any bytes to one of our parsers, in a copy of tests/scenes/import, so that the files which they name are
/// there.
class ParserHarness {
 public:
  /// `format` is an extension without its dot.
  explicit ParserHarness(std::string format) : format_(std::move(format)) {
    std::filesystem::copy(source_folder() / "tests/scenes/import", folder_.path());
  }

  /// Returns a valid file of the format.
  std::string sample() const {
    const std::string bytes = read_file(source_folder() / "tests/scenes/import" / file());
    return format_ == "serialized" ? bytes.substr(0, 4) + inflate_stream(bytes.substr(4)) : bytes;
  }

  /// Loads the bytes, and returns the error if there is one. Any other exception, like a crash, is a bug.
  std::optional<std::string> load(std::string_view bytes) const try {
    folder_.write(file(), format_ == "serialized" ? packed(bytes) : std::string(bytes));
    const std::map<std::string, std::string> namers{
        {"mtl", "cards.obj"}, {"serialized", "cards.xml"}, {"curves", "strands.xml"}};
    const std::string scene = namers.contains(format_) ? namers.at(format_) : file();
    summarize(load_scene(folder_.path() / scene, {{.time = 0.5f}}).scene);
    return std::nullopt;
  } catch (const InputError& error) {
    return error.what();
  }

 private:
  std::string file() const { return (format_ == "serialized" ? "card." : "cards.") + format_; }

  /// Compresses all but the header of a serialized mesh. Mutations of the compressed bytes would never get past zlib.
  static std::string packed(std::string_view bytes) {
    if (bytes.size() < 4) return std::string(bytes);
    uLongf size = compressBound(bytes.size());
    std::string stream(size, '\0');
    compress(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bytes.data() + 4),
             bytes.size() - 4);
    return std::string(bytes.substr(0, 4)) + stream.substr(0, size);
  }

  std::string format_;
  TemporaryFolder folder_;
};

}  // namespace twinray::test
