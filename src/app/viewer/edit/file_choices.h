#pragma once

#include "app/viewer/edit/document.h"
#include "scene/graph/loaded_file.h"
#include "scene/io/load.h"

// Changing what is taken from the files that a scene refers to. That needs them to be read again.

namespace twinray::viewer {

/// A file that offers material variants.
struct VariantSource {
  std::shared_ptr<const LoadedFile> file;
  std::optional<NodeId> node;  ///< The node that refers to it, unless it was opened as the scene.

  /// The index of the variant that shows, if one was chosen.
  std::optional<size_t> chosen() const;
};

/// Finds the file that a node belongs to or, with an empty path, the first in the scene.
std::optional<VariantSource> find_variants(const Scene& scene, const NodePath& path);

/// Records another variant for a file, which takes effect in read_again().
void choose_variant(Scene& scene, const VariantSource& source, std::optional<size_t> index);

/// Whether a file is shown in its rest pose, though it has an animation.
bool has_resting_animation(const Scene& scene);

/// Whether a node belongs to such a file.
bool has_resting_animation(const Scene& scene, const NodePath& path);

/// Whether the scene is animated, or will be once its files have left their rest poses.
inline bool has_animation(const Scene& scene) { return scene.animation_end() || has_resting_animation(scene); }

/// Saves the scene in a temporary folder and loads it, so that its edits are kept as a saved scene keeps them. Throws
/// InputError and OutputError.
LoadedScene read_again(const Scene& scene, const LoadOptions& options);

/// Finds the nodes of `before` in the scene that read_again() made of it.
NodePaths find_again(const Scene& before, const NodePaths& paths, const Scene& after);

}  // namespace twinray::viewer
