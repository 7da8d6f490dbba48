#include "render/flatten/shading/graph_compiler.h"

#include <fmt/format.h>

#include <algorithm>

#include <utility>
#include "base/error.h"
#include "base/hasher.h"
#include "base/lowercase.h"
#include "render/kernel/textures/texture.h"
#include "scene/graph/node.h"

namespace twinray {
namespace {

/// The instruction of the same name. The switch has no default, so an operation that is forgotten does not compile.
kernel::TextureStep::Code code_of(MathOperation operation) {
  using Code = kernel::TextureStep::Code;
  switch (operation) {
    case MathOperation::absolute: return Code::absolute;
    case MathOperation::sine: return Code::sine;
    case MathOperation::floor: return Code::floor;
    case MathOperation::fraction: return Code::fraction;
    case MathOperation::saturate: return Code::saturate;
    case MathOperation::length: return Code::length;
    case MathOperation::add: return Code::add;
    case MathOperation::subtract: return Code::subtract;
    case MathOperation::multiply: return Code::multiply;
    case MathOperation::divide: return Code::divide;
    case MathOperation::power: return Code::power;
    case MathOperation::minimum: return Code::minimum;
    case MathOperation::maximum: return Code::maximum;
    case MathOperation::modulo: return Code::modulo;
    case MathOperation::less_than: return Code::less_than;
    case MathOperation::greater_than: return Code::greater_than;
    case MathOperation::screen: return Code::screen;
    case MathOperation::overlay: return Code::overlay;
    case MathOperation::dot: break;
  }
  return Code::dot;
}

kernel::TextureStep::Code code_of(VoronoiOutput output) {
  using Code = kernel::TextureStep::Code;
  switch (output) {
    case VoronoiOutput::edge: return Code::voronoi_edge;
    case VoronoiOutput::color: return Code::voronoi_color;
    case VoronoiOutput::distance: break;
  }
  return Code::voronoi_distance;
}

class GraphCompiler {
 public:
  using Code = kernel::TextureStep::Code;
  using FlatChannel = kernel::Texture::Channel;

  GraphCompiler(const StorePlainTexture& store, TexturePrograms& programs) : store_(store), programs_(programs) {}

  void compile(const Texture& texture, TextureUse use) {
    push(texture, use);
    if (use == TextureUse::number || use == TextureUse::opacity) take_channel(FlatChannel::grey);
    emit(Code::end, Vec4(bump_rates_, 0));
  }

 private:
  void emit(Code code, Vec4 values = Vec4(0), uint32_t index = 0, uint32_t count = 0) {
    const kernel::TextureStep& step = programs_.steps.emplace_back(kernel::TextureStep{code, index, count, 0, values});
    depth_ = depth_ + 1 - step.arity();
    if (depth_ <= kernel::TextureStep::stack_size) return;
    throw InputError(
        fmt::format("a texture graph holds more than {} values at once; make its deepest operand the first",
                    kernel::TextureStep::stack_size));
  }

  void take_channel(FlatChannel channel) { emit(Code::channel, {}, static_cast<uint32_t>(channel)); }

  void multiply_by(Rgb factor) {
    if (factor == Rgb(1)) return;
    emit(Code::constant, {factor, 0});
    emit(Code::multiply);
  }

  template <typename Value>
  void push(const Textured<Value>& operand, TextureUse use) {
    if (!operand.texture) return emit(Code::constant, {Rgb(operand.value), 0});
    push(*operand.texture, use);
    if (std::is_same_v<Value, float>) take_channel(FlatChannel::grey);
    multiply_by(Rgb(operand.value));
  }

  void push(const Texture& texture, TextureUse use) {
    if (texture.ramp) use = TextureUse::number;
    const uint32_t before = depth_;
    const auto source = [&](bool is_present, const auto& push_it) {
      if (is_present) push_it();
      if (depth_ > before + 1) emit(Code::multiply);
    };
    source(texture.math.has_value(), [&] { push(*texture.math, use); });
    source(texture.mix.has_value(), [&] { push(*texture.mix, use); });
    source(texture.image || texture.checker || texture.vertex_color, [&] { push_plain(texture, use); });
    source(texture.noise.has_value(), [&] { push(texture, texture.noise.value()); });
    source(texture.voronoi.has_value(), [&] { push(texture, texture.voronoi.value()); });
    source(texture.gradient.has_value(), [&] { push(texture, texture.gradient.value()); });
    source(!texture.attribute.empty(), [&] { push_attribute(texture.attribute); });
    if (depth_ == before) emit(Code::constant, Vec4(1));

    if (texture.has_computed_source()) {
      if (texture.channel == Channel::red) take_channel(FlatChannel::red);
      if (texture.channel == Channel::green) take_channel(FlatChannel::green);
      if (texture.channel == Channel::blue) take_channel(FlatChannel::blue);
      if (texture.channel == Channel::luminance) take_channel(FlatChannel::grey);
    }
    if (texture.gain != 1 || texture.bias != 0 || texture.exponent != 1)
      emit(Code::remap, {texture.gain, texture.bias, texture.exponent, 0});
    if (texture.ramp) apply(*texture.ramp);
  }

  /// An attribute has no scale of its own, so a bump map takes differences that are small for any mesh.
  void push_attribute(const std::string& name) {
    emit(Code::attribute, {}, attribute_key(name));
    bump_rates_.x = max(bump_rates_.x, 1024.0f);
  }

  void push(const TextureMath& math, TextureUse use) {
    const Code code = code_of(math.operation);
    push(math.a, use);
    if (kernel::TextureStep{code}.arity() == 2) push(math.b, use);
    emit(code);
  }

  void push(const TextureMix& mix, TextureUse use) {
    push(mix.first, use);
    push(mix.second, use);
    push(mix.amount, TextureUse::number);
    emit(Code::mix);
  }

  /// A bump map takes `steps` finite differences in a unit of the coordinates.
  void push_coordinates(const Texture& texture, float steps) {
    const bool is_triplanar = texture.coordinates == Coordinates::triplanar;
    Affine map;
    if (const auto& mapping = texture.mapping) {
      map = to_affine(Pose{mapping->translate, mapping->rotate, mapping->scale}) *
            Affine{glm::transpose(glm::dmat3(mapping->x, mapping->y, mapping->z))};
    }
    const Matrix3 rows = rows_of(map.linear);
    steps *= max_component({length(rows.x), length(rows.y), length(rows.z)});

    if (texture.vector) {
      const Vec3 earlier = std::exchange(bump_rates_, Vec3(0));
      push(*texture.vector, TextureUse::vector);
      bump_rates_ =
          max(earlier, each_channel(bump_rates_, [&](float rate) { return rate > 0 ? max(rate, steps) : 0; }));
    } else if (texture.coordinates == Coordinates::uv) {
      emit(Code::uv, {}, texture.uv_set);
      bump_rates_.x = max(bump_rates_.x, steps);
    } else if (texture.coordinates == Coordinates::object || is_triplanar) {
      emit(Code::object_position);
      bump_rates_.z = max(bump_rates_.z, steps);
    } else {
      emit(texture.coordinates == Coordinates::world ? Code::world_position : Code::world_normal);
      bump_rates_.y = max(bump_rates_.y, steps);
    }
    if (!texture.mapping) return;
    emit(Code::transform, {}, static_cast<uint32_t>(programs_.constants.size()));
    for (const Vec3 row : {rows.x, rows.y, rows.z, Vec3(map.translation)}) programs_.constants.emplace_back(row, 0);
  }

  void push_plain(const Texture& texture, TextureUse use) {
    const Texels* texels = texture.image ? &texture.image->texels() : nullptr;
    const auto side = static_cast<float>(texels != nullptr ? max(texels->width, texels->height) : 256);
    push_coordinates(texture, side * max(abs(texture.scale.x), abs(texture.scale.y)));
    const bool is_solid = texture.coordinates == Coordinates::object || texture.coordinates == Coordinates::world;
    const uint32_t index = store_(texture, use);
    if (is_solid && texture.checker && !texture.image && !texture.vertex_color && !texture.vector) {
      multiply_by({texture.scale, texture.scale.x});
      return emit(Code::solid_checker, {}, index);
    }
    emit(texture.coordinates == Coordinates::triplanar ? Code::triplanar_image : Code::image, {}, index);
  }

  void push(const Texture& texture, const Noise& noise) {
    push_coordinates(texture, noise.scale * 256);
    multiply_by(Rgb(noise.scale));
    emit(noise.color ? Code::color_noise : Code::noise,
         {noise.roughness, noise.lacunarity, noise.distortion, noise.turbulence ? 1 : 0}, noise.octaves);
  }

  void push(const Texture& texture, const Voronoi& voronoi) {
    push_coordinates(texture, voronoi.scale * 256);
    multiply_by(Rgb(voronoi.scale));
    emit(code_of(voronoi.output), Vec4(voronoi.randomness));
  }

  void push(const Texture& texture, Gradient gradient) {
    push_coordinates(texture, 1024);
    if (gradient == Gradient::radial) emit(Code::radial_gradient);
    if (gradient == Gradient::spherical) emit(Code::spherical_gradient);
    if (gradient != Gradient::linear) return;
    take_channel(FlatChannel::red);
    emit(Code::saturate);
  }

  void apply(Ramp ramp) {
    std::ranges::stable_sort(ramp.stops, {}, &RampStop::position);
    emit(Code::ramp, Vec4(static_cast<float>(ramp.interpolation)), static_cast<uint32_t>(programs_.constants.size()),
         static_cast<uint32_t>(ramp.stops.size()));
    for (const auto& [position, color] : ramp.stops) programs_.constants.emplace_back(color, position);
  }

  const StorePlainTexture& store_;
  TexturePrograms& programs_;
  uint32_t depth_ = 0;
  Vec3 bump_rates_{0};
};

}  // namespace

void compile_graph(const Texture& texture, TextureUse use, const StorePlainTexture& store, TexturePrograms& programs) {
  GraphCompiler(store, programs).compile(texture, use);
}

uint32_t attribute_key(std::string_view name) {
  return static_cast<uint32_t>(Hasher().add(std::string_view(lowercase(std::string(name)))).number()) | 1;
}

}  // namespace twinray
