#include "scene/io/formats/json/schema.h"

#include <valijson/adapters/jsoncpp_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include <sstream>

#include "scene/io/round_trip.h"

namespace twinray::test {
namespace {

class Schema : public SavingTest {
 protected:
  Schema() {
    valijson::SchemaParser().populateSchema(valijson::adapters::JsonCppAdapter(parse(io::scene_schema())), schema_);
  }

  bool allows(const std::string& text) const {
    return valijson::Validator().validate(schema_, valijson::adapters::JsonCppAdapter(parse(text)), nullptr);
  }

 private:
  static Json::Value parse(const std::string& text) {
    Json::Value document;
    std::istringstream(text) >> document;  // It takes comments and trailing commas, as we do.
    return document;
  }

  valijson::Schema schema_;
};

TEST_F(Schema, ThatIsShippedIsUpToDate) {
  EXPECT_TRUE(read_file(source_folder() / "docs/scene.schema.json") == io::scene_schema())
      << "run: render schema > docs/scene.schema.json";
}

TEST_F(Schema, AllowsOurScenesAndWhatTheWriterWrites) {
  for (const std::string name : {"assets", "tests/scenes/features", "tests/scenes/import"}) {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(source_folder() / name)) {
      if (file.extension() == ".json") {
        EXPECT_TRUE(allows(read_file(file))) << file;
      } else if (file.stem() == "cards" && file.extension() != ".mtl") {
        EXPECT_TRUE(allows(saved_text(load_scene(file).scene))) << file;
      }
    }
  }
  EXPECT_TRUE(allows(
      R"({"nodes": [{"file": "a.glb", "materials": {"a": "b"}, "time": 1, "scene": 0, "variant": "a", "animation": "a", "defines": {"a": "1"}}]})"));
}

TEST_F(Schema, RefusesWhatTheReaderDoes) {
  for (const std::string text :
       {R"({"camra": {}})", R"({"camera": {"fov": 180}})", R"({"render": {"spp": 1.5}})",
        R"({"materials": {"a": {"ior": 1.5}}})", R"({"materials": {"a": {"color": {"imag": "a.png"}}}})",
        R"({"nodes": [{"children": [{"shape": {"type": "cone"}}]}]})", R"({"nodes": [{"translate": [1, 2]}]})"}) {
    EXPECT_FALSE(allows(text)) << text;
    EXPECT_NE(error_loading("a.json", text), "no error") << text;
  }
}

}  // namespace
}  // namespace twinray::test
