#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "app/session/renderer/renderer.h"

namespace twinray {

/// Throws InputError if this build lacks the denoiser.
void require_denoiser(std::optional<Denoiser> denoiser);

/// Returns the renderer's image, denoised if a denoiser is given. Throws InputError and DeviceError.
Image resolve_image(const Renderer& renderer, std::optional<Denoiser> denoiser);

/// Returns the image of a saved film, denoised if a denoiser is given. Denoising needs the guides among the AOVs.
Image resolve_image(const Film& film, bool has_alpha, const AovImages& aovs, std::optional<Denoiser> denoiser);

}  // namespace twinray
