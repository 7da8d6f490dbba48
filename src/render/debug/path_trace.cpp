#include "render/debug/path_trace.h"

#include <array>

#include "render/debug/checked_tracer.h"
#include "render/debug/fault.h"
#include "render/kernel/integrator/path.h"
#include "render/kernel/lights/light.h"
#include "render/kernel/shapes/parametrisation.h"

namespace twinray {
namespace {

using Event = kernel::BounceRecord::Event;

constexpr std::string_view name_of(Event event) {
  constexpr std::array names{"escaped", "absorbed", "limit", "reflected", "transmitted", "scattered"};
  return names.at(static_cast<size_t>(event));
}

std::string_view name_of(const kernel::Light& light) {
  if (!light.is<kernel::ShapeLight>()) return light.visit([](const auto& kind) { return kind.name; });
  return kernel::AnalyticShapes::dispatch(light.parameters.get<kernel::ShapeLight>().shape,
                                          [](auto kind) { return kind.name; });
}

ShapePart part_of(const kernel::Object& object, uint32_t primitive) {
  return {object.id, object.is(kernel::Object::analytic) ? std::nullopt : std::optional(primitive)};
}

BounceTrace::Surface describe_surface(const kernel::SceneView& scene, kernel::SampleId sample, const kernel::Ray& ray,
                                      const kernel::BounceRecord& bounce_record) {
  const auto time = kernel::MotionTime::of(scene.sampler_of(sample));
  const kernel::Object object = object_at(scene, scene.object_of(bounce_record.hit), time);
  const kernel::Surface surface = surface_at(scene, ray, bounce_record.hit, object);
  return {.part = part_of(object, surface.point.primitive),
          .material = bounce_record.material > 0 ? std::optional(static_cast<MaterialId>(bounce_record.material - 1))
                                                 : std::nullopt,
          .normal = surface.normal,
          .uv = uv_at(scene, surface.point, false)};
}

BounceTrace::Light describe_light(const kernel::SceneView& scene, const kernel::Step& step,
                                  const kernel::BounceRecord& bounce_record) {
  // Shading emits no shadow ray if a medium absorbs all of its light. The replayed ray is shown in that case.
  const bool has_shadow_ray = !is_zero(step.direct);
  const kernel::Ray& ray = has_shadow_ray ? step.shadow_ray : bounce_record.shadow_ray;
  BounceTrace::Light trace{
      .kind = "unknown",
      .pdf = bounce_record.light_pdf,
      .origin = ray.origin,
      .direction = ray.direction,
      .radiance = !is_zero(step.arrived) ? step.arrived : (has_shadow_ray ? step.direct : bounce_record.direct),
      .is_blocked = is_zero(step.arrived)};
  if (bounce_record.light == kernel::none) return trace;
  const kernel::Light& light = scene.lights[bounce_record.light];
  trace.kind = name_of(light);
  trace.is_distant = light.visit([](const auto& kind) { return kind.is_infinite; });
  if (light.is_emitting_shape()) trace.part = part_of(scene.objects[light.emitter().object], light.emitter().primitive);
  return trace;
}

}  // namespace

bool PathTrace::has_lost_roulette() const {
  if (bounces.empty() || fault) return false;
  const std::string_view last = bounces.back().event;
  return last == name_of(Event::reflected) || last == name_of(Event::transmitted) || last == name_of(Event::scattered);
}

PathTrace describe_path(const kernel::PathRecord& record, const kernel::SceneView& scene) {
  PathTrace trace{.sample = record.sample.index};
  if (record.fault) trace.fault = error_for(*record.fault, scene);
  if (scene.has_blind_pixels && kernel::is_blind(scene, record.sample)) return trace;  // The lens has no ray there.
  for (const kernel::Step& step : record.steps) {
    kernel::BounceRecord bounce_record{.hit = step.hit};
    const bool was_replayed = replay_step(scene, record.sample, step, bounce_record);
    BounceTrace bounce{.origin = step.path.origin,
                       .direction = step.path.direction,
                       .pdf = step.path.bsdf_pdf,
                       .throughput = step.path.throughput,
                       .event = was_replayed ? name_of(bounce_record.event) : "unknown",
                       .distance = bounce_record.hit.t,
                       .emitted = step.emitted,
                       .radiance = trace.radiance() + step.emitted};
    if (bounce_record.material != kernel::none)
      bounce.surface = describe_surface(scene, record.sample, step.path.ray(), bounce_record);
    if (!is_zero(step.direct) || !is_zero(bounce_record.direct))
      bounce.light = describe_light(scene, step, bounce_record);
    bounce.radiance += step.arrived;
    trace.bounces.push_back(bounce);
  }
  return trace;
}

}  // namespace twinray
