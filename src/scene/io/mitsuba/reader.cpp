#include "scene/io/mitsuba/reader.h"

#include <fmt/format.h>

#include "scene/io/mitsuba/color.h"
#include "scene/io/mitsuba/document.h"
#include "scene/io/mitsuba/sensor.h"
#include "scene/io/mitsuba/shapes.h"
#include "scene/io/mitsuba/transform.h"
#include "scene/io/unique_names.h"
#include "scene/io/wording.h"

namespace twinray::io {
namespace mitsuba {
namespace {

/// Older files spell most names differently, and would load as a scene of defaults.
void check_version(const Element& scene) {
  const std::string version = scene.required_attribute("version");
  if (!version.starts_with("2.") && !version.starts_with("3.")) {
    scene.fail(fmt::format("the scene is for Mitsuba {}, but only versions 2 and 3 can be read", quote(version)));
  }
}

void read_sensors(const Element& scene, FileContents& contents) {
  const std::vector<Element> sensors = scene.children("sensor");
  if (sensors.empty()) return;
  UniqueNames names;
  for (const Element& sensor : sensors) {
    const std::string name = sensor.id().empty() ? fmt::format("sensor-{}", contents.cameras.size() + 1) : sensor.id();
    contents.cameras.push_back({names.claim(name), read_camera(sensor)});
  }
  contents.camera = contents.cameras.front().camera;
  if (sensors.size() == 1 && sensors.front().id().empty()) contents.cameras.clear();  // There is nothing to choose.
}

Node read_point_light(const Element& emitter) {
  const auto position = emitter.property("position");
  return {.name = emitter.id(),
          .transform = Pose{.translate = position ? position->vector() : read_to_world(emitter).translation},
          .light = PointLight{read_color(emitter, "intensity", Rgb(1))}};
}

Node read_directional_light(const Element& emitter) {
  const auto direction = emitter.property("direction");
  return {.name = emitter.id(),
          .light = SunLight{.irradiance = read_color(emitter, "irradiance", Rgb(1)),
                            .direction = direction ? direction->vector() : read_to_world(emitter).linear[2]}};
}

void read_emitter(const Element& emitter, Importer& importer, FileContents& contents) {
  const std::string type = emitter.type();
  if ((type == "constant" || type == "envmap") && contents.environment != Environment()) {
    emitter.fail("a scene can have only one environment");
  }
  if (type == "point") {
    contents.root.children.push_back(importer.add_node(read_point_light(emitter), emitter.place()));
  } else if (type == "directional") {
    contents.root.children.push_back(importer.add_node(read_directional_light(emitter), emitter.place()));
  } else if (type == "constant") {
    contents.environment = {.color = read_color(emitter, "radiance", Rgb(1))};
  } else if (type == "envmap") {
    emitter.warn("the environment's image is replaced by a constant colour");
    emitter.skip_contents();
    contents.environment = emitter.checked(Environment{Rgb(1), static_cast<float>(emitter.number_or("scale", 1))});
  } else if (type != "area") {  // That one belongs to the shape that refers to it.
    emitter.ignore();
  }
}

FileContents read_scene(const Element& scene, Importer& importer) {
  check_version(scene);
  FileContents contents{.settings = read_settings(scene)};
  read_sensors(scene, contents);

  Materials materials(importer);
  for (const Element& bsdf : scene.children("bsdf")) materials.scatterer_of(bsdf);
  for (const Element& shape : scene.children("shape")) {
    if (const auto node = read_shape(shape, materials, importer)) contents.root.children.push_back(*node);
  }
  for (const Element& emitter : scene.children("emitter")) read_emitter(emitter, importer, contents);
  return contents;
}

}  // namespace
}  // namespace mitsuba

FileContents read_mitsuba(const SourceFile& file, Importer& importer) {
  mitsuba::Document document(file, importer.warnings());
  FileContents contents = mitsuba::read_scene(document.scene(), importer);
  document.warn_of_unread_elements();
  return contents;
}

}  // namespace twinray::io
