// The Renderer's functions that cast rays apart from the image: picking, path traces and the search for divergence.

#include <fmt/format.h>

#include "app/library/renderer_state.h"
#include "app/session/output/trace_text.h"
#include "scene/common/limits.h"

namespace twinray::v1 {
namespace {

Float3 to_float3(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

/// The object id 0 is the background's.
int32_t object_id_of(uint32_t shape) { return static_cast<int32_t>(shape + 1); }

LightSample to_public(const BounceTrace::Light& light, TraceWriter& writer) {
  LightSample sample{.kind = std::string(light.kind),
                     .pdf = light.pdf,
                     .origin = to_float3(light.origin),
                     .direction = to_float3(light.direction),
                     .is_distant = light.is_distant,
                     .radiance = to_float3(light.radiance),
                     .is_blocked = light.is_blocked};
  if (const auto& part = light.part) {
    sample.object_id = object_id_of(part->shape);
    sample.node = writer.node_name(part->shape);
    sample.triangle = part->triangle;
  }
  return sample;
}

Bounce to_public(const BounceTrace& trace, TraceWriter& writer) {
  Bounce bounce{.event = std::string(trace.event),
                .origin = to_float3(trace.origin),
                .direction = to_float3(trace.direction),
                .pdf = trace.pdf,
                .throughput = to_float3(trace.throughput),
                .distance = trace.distance,
                .emitted = to_float3(trace.emitted),
                .radiance = to_float3(trace.radiance)};
  if (const auto& surface = trace.surface) {
    bounce.surface = {.object_id = object_id_of(surface->part.shape),
                      .node = writer.node_name(surface->part.shape),
                      .triangle = surface->part.triangle,
                      .material = writer.material_name(surface->material),
                      .position = to_float3(trace.end()),
                      .normal = to_float3(surface->normal),
                      .uv = {surface->uv.x, surface->uv.y}};
  }
  if (trace.light) bounce.light = to_public(*trace.light, writer);
  return bounce;
}

PathTrace to_public(const twinray::PathTrace& trace, TraceWriter& writer) {
  PathTrace path{.sample = trace.sample,
                 .radiance = to_float3(trace.radiance()),
                 .has_lost_roulette = trace.has_lost_roulette(),
                 .text = writer.describe(trace)};
  for (const BounceTrace& bounce : trace.bounces) path.bounces.push_back(to_public(bounce, writer));
  if (trace.fault) path.fault = trace.fault->what();
  return path;
}

}  // namespace

std::optional<Pick> Renderer::pick(uint32_t x, uint32_t y) const {
  return with_lock(state_, [&](const State& state) -> std::optional<Pick> {
    const twinray::Scene& scene = state.require_scene();
    const uint32_t width = scene.settings.width;
    const uint32_t height = scene.settings.height;
    if (x >= width || y >= height) {
      throw InputError(fmt::format("there is no pixel {},{} in an image of {}x{}; they count from 0,0 at the top left",
                                   x, y, width, height));
    }
    const std::optional<PickResult> hit = state.renderer.pick((Vec2(x, y) + 0.5f) / Vec2(width, height));
    if (!hit) return std::nullopt;
    return Pick{object_id_of(hit->shape), TraceWriter(scene).node_name(hit->shape), hit->distance,
                to_float3(hit->position)};
  });
}

std::vector<PathTrace> Renderer::trace(uint32_t x, uint32_t y, std::optional<SampleRange> samples) const {
  return with_lock(state_, [&](const State& state) {
    const twinray::Scene& scene = state.require_scene();
    const auto [begin, end] = samples.value_or(SampleRange{0, min(scene.settings.spp, most_traced_samples)});
    if (begin >= end || end - begin > most_traced_samples || end > limits::samples_per_pixel) {
      throw InputError(fmt::format("cannot trace the samples {}:{}; there must be from 1 to {} of them, all below {}",
                                   begin, end, most_traced_samples, limits::samples_per_pixel));
    }
    TraceWriter writer(scene);
    std::vector<PathTrace> paths;
    for (const twinray::PathTrace& path : state.renderer.trace_pixel(x, y, begin, end - begin))
      paths.push_back(to_public(path, writer));
    return paths;
  });
}

std::optional<Divergence> Renderer::find_divergence(uint32_t x, uint32_t y) const {
  return with_lock(state_, [&](const State& state) -> std::optional<Divergence> {
    state.require_scene();
    const std::optional<twinray::Divergence> found = state.renderer.find_divergence(x, y);
    if (!found) return std::nullopt;
    return Divergence{found->sample, found->bounce, found->stage, found->value, found->first, found->second};
  });
}

}  // namespace twinray::v1
