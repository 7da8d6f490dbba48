#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace twinray {

/// Whether what is read goes on following Scene::set_time().
enum class Playback : uint8_t {
  if_timed,  ///< Keyframes do. A glTF file does if it is given a time or an animation, and is otherwise at rest.
  always,
  never,  ///< Everything keeps the pose that it is read in.
};

/// The axis that is up in a file.
enum class UpAxis : uint8_t { y, z };

constexpr std::array<std::string_view, 2> names_of(UpAxis /*tag*/) { return {"y", "z"}; }

/// Among what a glTF file offers. Each is a name or an index, and if it is absent the file's default.
struct Choices {
  std::optional<std::string> scene;
  std::optional<std::string> variant;  ///< Of the materials.
  std::optional<std::string> animation;

  auto operator<=>(const Choices&) const = default;
};

inline constexpr std::array kinds_of_choice{std::pair{"scene", &Choices::scene},
                                            std::pair{"variant", &Choices::variant},
                                            std::pair{"animation", &Choices::animation}};

/// Which of the things that a file offers to read, and how.
struct Selection {
  Choices choices;  ///< The file must offer them or, if it is a scene.json, place a file that does.

  /// Those made for a scene that places the file. They count, and before its own, where the file offers them.
  Choices inherited_choices;

  std::optional<float> time;  ///< In seconds.
  Playback playback = Playback::if_timed;
  UpAxis up = UpAxis::y;

  std::map<std::string, std::string> defines;  ///< The values of a Mitsuba file's $parameters.

  auto operator<=>(const Selection&) const = default;
};

}  // namespace twinray
