#include "scene/io/formats/json/globals.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scene/io/common/messages.h"
#include "scene/io/formats/json/calibration.h"
#include "scene/io/formats/json/changes.h"
#include "scene/io/formats/json/keyframes.h"
#include "scene/io/formats/json/unused_text.h"

namespace twinray::io::json {
namespace {

FileContents contents_of(const Scene& scene) {
  return {.root = scene.node(Scene::root),
          .camera = scene.camera,
          .cameras = scene.cameras,
          .settings = scene.settings,
          .environment = scene.environment,
          .background = scene.background,
          .display = scene.display,
          .output = scene.output,
          .time = scene.time()};
}

}  // namespace

GlobalsReader::Entries GlobalsReader::Entries::take(Object& scene) {
  return {scene.take("camera"),      scene.take("cameras"), scene.take("render"),     scene.take("display"),
          scene.take("environment"), scene.take("time"),    scene.take("background"), scene.take("output")};
}

GlobalsReader::GlobalsReader(Selection& selection, const References& references, const Scene* base, Importer& importer)
    : selection_(selection), references_(references), base_(base), importer_(importer) {
  if (base == nullptr) return;
  for (const NamedCamera& view : base->cameras) cameras_.emplace(view.name, view);
}

template <HasFields Parameters>
void GlobalsReader::read_into(const Entry& entry, Parameters& parameters) {
  const bool is_edit = base_ != nullptr;
  if (is_edit && entry.is_null()) {
    parameters = {};
    return;
  }
  Object object(entry);
  if (is_edit) take_nulls(object, parameters);
  if (is_edit) clear_alternatives(object, parameters);
  take_fields(object, parameters,
              std::is_same_v<Parameters, Background> ? references_.requiring_images() : references_);
  if constexpr (std::is_same_v<Parameters, Camera>) {
    take_calibration(object, parameters, settings_);
    if (object.peek("keyframes")) parameters.follows.clear();
    take_follows(object, parameters);
    if (is_edit && take_null(object, "keyframes")) {
      parameters.motion = nullptr;
    } else if (const bool keeps_motion = parameters.motion && !object.peek("keyframes"); !keeps_motion) {
      parameters.motion = take_keyframes<Camera>(object, parameters, selection_, importer_);
    }
  }
  object.finish();
}

[[gnu::noinline]] FileContents GlobalsReader::read(const Entries& entries) {
  const auto& [camera, cameras, settings, display, environment, time, background, output] = entries;
  FileContents contents = base_ != nullptr ? contents_of(*base_) : FileContents();
  if (time) contents.time = time->as_float();
  if (time && !is_finite(contents.time)) time->fail("must be a finite number");
  if (time && !selection_.time) selection_.time = contents.time;
  settings_ = contents.settings;
  if (settings) read_into(*settings, settings_);
  read_all_cameras(camera, cameras, contents);
  contents.is_native = true;
  if (settings) read_into(*settings, contents.settings);
  if (display) read_into(*display, contents.display);
  if (output) read_into(*output, contents.output);
  if (background) read_into(*background, contents.background);
  if (environment) read_into(*environment, contents.environment);
  if (environment && (!environment->is_object() || Object(*environment).peek("image")))
    contents.environment.missing_images.record = find_missing_images(*environment, references_);
  if (contents.settings.shutter > 0 && !selection_.time) selection_.time = 0;
  return contents;
}

void GlobalsReader::read_all_cameras(const std::optional<Entry>& camera, const std::optional<Entry>& cameras,
                                     FileContents& contents) {
  const bool had_no_camera = contents.cameras.empty() && contents.camera == Camera{};
  const std::optional<size_t> chosen = base_ != nullptr ? base_->chosen_camera() : std::nullopt;
  if (cameras) read_cameras(*cameras, contents.cameras);
  if (chosen) contents.camera = contents.cameras[*chosen].camera;
  if (chosen && !camera) contents.camera_name = contents.cameras[*chosen].name;
  if (camera ? base_ != nullptr && camera->is_null() : had_no_camera) {
    contents.camera = contents.cameras.empty() ? Camera{} : contents.cameras.front().camera;
  } else if (camera && camera->is_string()) {
    const NamedCamera& view = look_up(cameras_, *camera, "camera");
    contents.camera = view.camera;
    contents.camera_name = view.name;
  } else if (camera) {
    read_into(*camera, contents.camera);
  }
  if (base_ != nullptr && contents.camera != base_->camera)
    follow_image_size(base_->camera, contents.camera, contents.settings);
}

void GlobalsReader::take_follows(Object& object, Camera& camera) {
  const auto entry = object.take("follows");
  if (!entry) return;
  if (object.peek("keyframes")) entry->fail("cannot be combined with \"keyframes\"");
  camera.follows = entry->as_name();
  const auto origin = object.take("followed_origin");
  camera.followed_origin = origin ? origin->as_vector<3>() : Vec3(0);
  followed_.emplace(camera.follows, entry->location());
}

void GlobalsReader::follow_cameras(FileContents& contents) {
  const auto follow = [&](Camera& camera) {
    const auto named = followed_.find(camera.follows);
    if (named == followed_.end()) return;
    if (const auto found = importer_.animated_cameras().find(camera.follows);
        found != importer_.animated_cameras().end()) {
      camera.motion = found->second;
    } else {
      importer_.warnings().add(named->second,
                               fmt::format("no placed file has an animated camera {}", quote(camera.follows)));
    }
  };
  follow(contents.camera);
  for (NamedCamera& view : contents.cameras) follow(view.camera);
}

Camera GlobalsReader::read_camera(Object object) {
  Camera camera;
  take_fields(object, camera);
  take_calibration(object, camera, settings_);
  take_follows(object, camera);
  camera.motion = take_keyframes<Camera>(object, camera, selection_, importer_);
  object.finish();
  return camera;
}

void GlobalsReader::read_cameras(const Entry& entry, std::vector<NamedCamera>& cameras) {
  const size_t earlier = cameras.size();
  std::set<std::string> names;
  for (const Member& member : entry.members()) {
    Object object{Entry(member)};
    NamedCamera view{.name = take_name(object, member.key)};
    if (!names.insert(view.name).second) object.fail({"name", "must differ from those of the other cameras"});
    view.camera = read_camera(object);
    cameras_[member.key] = view;
    const std::span replaceable(cameras.data(), earlier);
    const auto replaced = std::ranges::find(replaceable, view.name, &NamedCamera::name);
    (replaced != replaceable.end() ? *replaced : cameras.emplace_back()) = std::move(view);
  }
}

}  // namespace twinray::io::json
