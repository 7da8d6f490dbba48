#pragma once

#include <utility>

#include "scene/common/keyframes.h"
#include "scene/io/formats/json/field_text.h"
#include "scene/io/formats/json/fields.h"
#include "scene/io/importer/importer.h"

// These templates read and write the "keyframes" of a node or a camera. Keyframes can set those fields of `Parameters`
// that are numbers or vectors.

namespace twinray::io::json {

template <HasFields Parameters>
std::vector<Keyframe> read_keyframes(const Entry& list) {
  std::vector<Keyframe> keyframes;
  for (const Entry& item : list.items()) {
    Object object(item);
    const Entry time = object.require("time");
    Keyframe keyframe{.time = time.as_float()};
    if (!is_finite(keyframe.time)) time.fail("must be a finite number");
    if (!keyframes.empty()) {
      if (!(keyframe.time > keyframes.back().time)) time.fail("must be later than that of the keyframe before");
      keyframe.interpolation = keyframes.back().interpolation;
    }
    if (const auto entry = object.take("interpolation"))
      keyframe.interpolation = read_value<Interpolation>(*entry, {}, {}, {});

    Parameters parameters;
    for_each_field(parameters, [&]<typename Value>(const auto& field, Value& value) {
      if constexpr (Keyable<Value>) {
        const auto entry = object.take(field.name);
        if (!entry) return;
        read_field(*entry, field, value, {});
        if (const auto complaint = find_complaint(value, field.range)) entry->fail(*complaint);
        using Plain = std::conditional_t<is_one_number<Value>, float, Vec3>;
        keyframe.values.emplace(field.name, Vec3(std::optional<Plain>(value).value()));
      }
    });
    object.finish();
    keyframes.push_back(std::move(keyframe));
  }
  return keyframes;
}

/// Takes "keyframes", sets the value to its state at the selected time, and returns the animation, or null if it is
/// not to play.
template <HasFields Parameters, typename Value>
SharedAnimation<Value> take_keyframes(Object& object, Value& value, const Selection& selection, Importer& importer) {
  const auto entry = object.take("keyframes");
  if (!entry) return nullptr;
  const auto keyframes = std::make_shared<Keyframes<Value>>(read_keyframes<Parameters>(*entry));
  if (!keyframes->keyframes().empty()) {
    if (object.peek("matrix")) entry->fail("cannot be combined with \"matrix\"");
    importer.note_animation();
  }
  value = keyframes->at(selection.time.value_or(0), value);
  return selection.playback == Playback::never ? nullptr : keyframes;
}

template <HasFields Parameters>
std::string keyframes_text(std::span<const Keyframe> keyframes) {
  std::vector<std::string> items;
  Interpolation interpolation{};
  for (const Keyframe& keyframe : keyframes) {
    ObjectText object;
    object.add("time", value_text(keyframe.time));
    const Parameters parameters;
    for_each_field(parameters, [&]<typename Value>(const auto& field, const Value& /*value*/) {
      if constexpr (Keyable<Value>) {
        const auto found = keyframe.values.find(field.name);
        if (found == keyframe.values.end()) return;
        object.add(field.name,
                   is_one_number<Value> ? value_text(found->second.x) : value_text(found->second, field.quantity));
      }
    });
    if (std::exchange(interpolation, keyframe.interpolation) != keyframe.interpolation)
      object.add("interpolation", value_text(interpolation));
    items.push_back(object.text());
  }
  return list_text(items, items.empty() ? Layout::joined : Layout::stacked);
}

}  // namespace twinray::io::json
