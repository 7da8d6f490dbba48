#include "scene/io/formats/mitsuba/reader.h"

#include <fmt/format.h>

#include "scene/io/common/unique_names.h"
#include "scene/io/formats/mitsuba/document.h"
#include "scene/io/formats/mitsuba/emitters.h"
#include "scene/io/formats/mitsuba/sensor.h"
#include "scene/io/formats/mitsuba/shapes.h"

namespace twinray::io {
namespace mitsuba {
namespace {

void read_sensors(const Element& scene, FileContents& contents) {
  const std::vector<Element> sensors = scene.children("sensor");
  if (sensors.empty()) return;
  UniqueNames names;
  for (const Element& sensor : sensors) {
    const std::string name = sensor.id().empty() ? fmt::format("sensor-{}", contents.cameras.size() + 1) : sensor.id();
    contents.cameras.push_back({names.claim(name), read_camera(sensor)});
  }
  contents.render_with_first_camera();
  if (sensors.size() == 1 && sensors.front().id().empty()) contents.cameras.clear();  // There is no choice of camera.
}

FileContents read_scene(const Element& scene, Importer& importer) {
  FileContents contents{.settings = read_settings(scene)};
  read_sensors(scene, contents);

  const IntegratorFeatures features = read_integrator_features(scene);
  Materials materials(importer, features);
  for (const Element& bsdf : scene.children("bsdf")) materials.material_of_bsdf(bsdf);
  contents.root.children = Shapes(materials, importer).read_children(scene);
  for (const Element& emitter : scene.children("emitter"))
    features.light ? read_emitter(emitter, contents) : emitter.skip_contents();
  if (!features.light) {
    scene.note("a max_depth of 0 shows nothing, not even the emitters");
    scene.corrected(correction::mitsuba_depth);
  }

  const auto sensor = scene.child("sensor");
  contents.environment.medium = materials.camera_medium(sensor ? sensor->child("medium") : std::nullopt);
  contents.has_unbounded_medium = contents.environment.medium.has_value();
  return contents;
}

}  // namespace
}  // namespace mitsuba

FileContents read_mitsuba(const SourceFile& file, const Selection& selection, Importer& importer) {
  mitsuba::Document document(file, selection, importer);
  FileContents contents = mitsuba::read_scene(document.scene(), importer);
  document.warn_of_unread_elements();
  return contents;
}

}  // namespace twinray::io
