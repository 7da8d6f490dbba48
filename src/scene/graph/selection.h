#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/field.h"
#include "scene/common/limits.h"

namespace twinray {

/// Whether a file's animation stays attached after loading, so that Scene::set_time() plays it.
enum class Playback : uint8_t {
  if_timed,  ///< Keyframes play. A glTF file plays if it is given a time or an animation, and is otherwise at rest.
  always,
  never,  ///< Everything keeps the pose that it is read in.
};

/// The axis that is up in a file.
enum class UpAxis : uint8_t { y, z };

constexpr std::array<std::string_view, 2> names_of(UpAxis /*tag*/) { return {"y", "z"}; }

/// Chooses among a glTF file's scenes, material variants and animations. Each is a name or an index; if it is absent,
/// the file's default applies.
struct Choices {
  std::optional<std::string> scene;
  std::optional<std::string> variant;  ///< A variant of KHR_materials_variants.
  std::optional<std::string> animation;

  auto operator<=>(const Choices&) const = default;
};

inline constexpr std::array kinds_of_choice{std::pair{"scene", &Choices::scene},
                                            std::pair{"variant", &Choices::variant},
                                            std::pair{"animation", &Choices::animation}};

/// The changes that make files from many sources alike.
struct Normalization {
  std::optional<float> fit;  ///< The file is centred on the origin, and scaled so that its longest side is this long.
  bool has_lights = true;    ///< If false, its point, spot and sun lights are left out.
  bool is_two_sided = false;

  static constexpr auto fields() {
    return std::tuple{Field{"fit", &Normalization::fit, limits::lengths}, Field{"lights", &Normalization::has_lights},
                      Field{"two_sided", &Normalization::is_two_sided}};
  }
  auto operator<=>(const Normalization&) const = default;
};

/// The options for loading a file: which of its contents to read, and how.
struct Selection {
  Choices choices;  ///< The file must offer these or, if it is a scene.json, reference a file that does.

  /// The choices made for the scene that references this file. Where the file offers them, they take precedence over
  /// `choices`.
  Choices inherited_choices;

  std::optional<float> time;  ///< In seconds.
  Playback playback = Playback::if_timed;
  UpAxis up = UpAxis::y;

  std::map<std::string, std::string> defines;  ///< The values of a Mitsuba file's $parameters.
  Normalization normalization;

  auto operator<=>(const Selection&) const = default;
};

}  // namespace twinray
