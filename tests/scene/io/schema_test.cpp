#include "scene/io/formats/json/schema.h"

#include <valijson/adapters/jsoncpp_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include <sstream>
#include <string>

#include "scene/io/round_trip.h"

namespace twinray::test {
namespace {

/// Validates with Valijson, because the schema is draft 7 and RapidJSON's own validator knows only draft 4. It
/// reads through JsonCpp, as recent compilers reject its adapter for Debian 12's RapidJSON.
class Schema : public SavingTest {
 protected:
  Schema() {
    valijson::SchemaParser().populateSchema(valijson::adapters::JsonCppAdapter(parse(io::scene_schema())), schema_);
  }

  bool allows(const std::string& text) const {
    return valijson::Validator().validate(schema_, valijson::adapters::JsonCppAdapter(parse(text)), nullptr);
  }

 private:
  /// Accepts comments and trailing commas, as the scene reader does.
  static Json::Value parse(const std::string& text) {
    Json::Value document;
    std::istringstream(text) >> document;
    return document;
  }

  valijson::Schema schema_;
};

TEST_F(Schema, ShippedCopyIsUpToDate) {
  EXPECT_TRUE(read_file(source_folder() / "docs/scene.schema.json") == io::scene_schema())
      << "run: render schema > docs/scene.schema.json";
}

TEST_F(Schema, AllowsOurScenesAndWhatTheWriterWrites) {
  for (const std::string name : {"assets", "tests/scenes/features", "tests/scenes/import"}) {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(source_folder() / name)) {
      if (file.extension() == ".json") {
        EXPECT_TRUE(allows(read_file(file))) << file;
      } else if (file.stem() == "cards" && file.extension() != ".mtl" && file.extension() != ".curves") {
        EXPECT_TRUE(allows(saved_text(load_scene(file).scene))) << file;
      }
    }
  }
  EXPECT_TRUE(allows(
      R"({"nodes": [{"file": "a.glb", "materials": {"a": "b"}, "time": 1, "scene": 0, "variant": "a", "animation": "a", "defines": {"a": "1"}}]})"));
}

TEST_F(Schema, RefusesWhatTheReaderDoes) {
  for (const std::string text :
       {R"({"camra": {}})", R"({"camera": {"fov": 361}})", R"({"render": {"spp": 1.5}})",
        R"({"materials": {"a": {"ior": 1.5}}})", R"({"materials": {"a": {"color": {"imag": "a.png"}}}})",
        R"({"nodes": [{"children": [{"shape": {"type": "cone"}}]}]})", R"({"nodes": [{"translate": [1, 2]}]})"}) {
    EXPECT_FALSE(allows(text)) << text;
    EXPECT_NE(error_loading("a.json", text), "no error") << text;
  }
}

}  // namespace
}  // namespace twinray::test
