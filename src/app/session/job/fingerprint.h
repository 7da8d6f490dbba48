#pragma once

#include "app/session/job/options.h"
#include "app/session/output/checkpoint.h"
#include "app/session/setup/open_scene.h"

// The hashes by which a checkpoint or an image says which render it holds.

namespace twinray {

/// What a fingerprint says about a scene apart from its settings.
struct SceneIdentity {
  std::string hash;
  Corrections corrections;
  SceneOptions options;  ///< The options that the scene was loaded with.
  bool is_animated = false;
};

/// Identifies a scene that no file describes, as it was built or edited in memory. The hash is of the flattened scene,
/// and so holds within one release alone. `scene` must be that of the renderer's last update().
SceneIdentity identify_by_contents(const Scene& scene, const Renderer& renderer);

Fingerprint fingerprint_of(const SceneIdentity& scene, const RenderSettings& settings, const RenderRegion& region);
Fingerprint fingerprint_of(const OpenedScene& opened, const SceneOptions& options, const RenderRegion& region);

/// Everything besides the fingerprint that the contents of an image file depend on.
struct OutputSettings {
  uint32_t spp;
  std::optional<Interval> samples;
  Display display;
  std::span<const Aov> aovs;
  std::optional<Denoiser> denoiser;
  std::optional<float> depth_scale;
  ImageEncoding encoding;
};

/// Returns the hash that an image stores as twinray:render, by which a later run knows whether the file is up to date.
std::string hash_of_render(const Fingerprint& fingerprint, const OutputSettings& output);

}  // namespace twinray
