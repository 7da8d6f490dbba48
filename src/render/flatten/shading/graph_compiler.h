#pragma once

#include <functional>
#include <vector>

#include "render/kernel/textures/texture_step.h"
#include "scene/elements/texture.h"

namespace twinray {

/// What a texture is used for. This decides its encoding and its channel where those are automatic.
enum class TextureUse : uint8_t { color, vector, number, opacity };

/// The programs of texture graphs, and their constants.
struct TexturePrograms {
  std::vector<kernel::TextureStep> steps;
  std::vector<Vec4> constants;
};

/// Stores the image, the checker and the vertex colour of a graph's node as a kernel::Texture, and returns its index.
using StorePlainTexture = std::function<uint32_t(const Texture&, TextureUse)>;

/// Appends the program of a graph. Throws InputError if it needs more room than the kernels' stack has.
void compile_graph(const Texture& texture, TextureUse use, const StorePlainTexture& store, TexturePrograms& programs);

/// The number by which the kernels know an attribute.
uint32_t attribute_key(std::string_view name);

}  // namespace twinray
