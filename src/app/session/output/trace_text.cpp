#include "app/session/output/trace_text.h"

#include <fmt/format.h>

#include "base/printable.h"

namespace twinray {

std::string format_vector(Vec3 vector, int digits) {
  return fmt::format("{:.{}g} {:.{}g} {:.{}g}", vector.x, digits, vector.y, digits, vector.z, digits);
}

const std::string& TraceWriter::node_name(uint32_t shape) {
  const auto [entry, is_new] = node_names_.try_emplace(shape);
  if (!is_new) return entry->second;
  const NodePath path = shape_counter_.path_to_shape(shape);
  for (const NodeId id : path) {
    if (!scene_.node(id).name.empty() || id == path.back())
      entry->second.append(entry->second.empty() ? "" : "/").append(label_of(scene_, id));
  }
  return entry->second;
}

std::string TraceWriter::material_name(std::optional<MaterialId> material) const {
  return material ? label_of(scene_, *material) : "default";
}

std::string TraceWriter::name_of(const ShapePart& part) {
  const std::string name = printable(node_name(part.shape));
  return part.triangle ? fmt::format("{}, triangle {}", name, *part.triangle) : name;
}

std::string TraceWriter::headline(const BounceTrace& bounce) {
  const std::string_view event = bounce.event == "limit" ? "stopped by the limit of bounces" : bounce.event;
  if (!bounce.surface) return fmt::format("{}{}", event, bounce.event == "scattered" ? " in a medium" : "");
  return fmt::format("{} at {}, material {}", event, name_of(bounce.surface->part),
                     printable(material_name(bounce.surface->material)));
}

std::vector<TraceWriter::Detail> TraceWriter::details(const BounceTrace& bounce, int digits) {
  const auto vector = [&](Vec3 value) { return format_vector(value, digits); };
  const auto number = [&](float value) { return fmt::format("{:.{}g}", value, digits); };
  std::vector<Detail> lines{{"from", vector(bounce.origin)},
                            {"along", fmt::format("{}, pdf {}", vector(bounce.direction), number(bounce.pdf))},
                            {"throughput", vector(bounce.throughput)}};
  if (is_finite(bounce.distance))
    lines.push_back({"to", fmt::format("{}, distance {}", vector(bounce.end()), number(bounce.distance))});
  if (const auto& surface = bounce.surface) {
    lines.push_back({"normal", vector(surface->normal)});
    lines.push_back({"uv", fmt::format("{} {}", number(surface->uv.x), number(surface->uv.y))});
  }
  if (!is_zero(bounce.emitted)) lines.push_back({"emitted", vector(bounce.emitted)});
  if (const auto& light = bounce.light) {
    const std::string where =
        light->is_distant ? "towards " + vector(light->direction) : "at " + vector(light->origin + light->direction);
    lines.push_back(
        {"light", fmt::format("{} {}, pdf {}", light->part ? name_of(*light->part) : std::string(light->kind), where,
                              number(light->pdf))});
    lines.push_back({light->is_blocked ? "blocked" : "adds", vector(light->radiance)});
  }
  lines.push_back({"radiance", vector(bounce.radiance)});
  return lines;
}

std::string TraceWriter::describe(const PathTrace& path) {
  std::string text = fmt::format("sample {}: radiance {}\n", path.sample, format_vector(path.radiance()));
  for (size_t index = 0; index < path.bounces.size(); ++index) {
    text += fmt::format("  bounce {}: {}\n", index, headline(path.bounces[index]));
    for (const auto& [label, detail] : details(path.bounces[index]))
      text += fmt::format("    {:<11} {}\n", label, detail);
  }
  if (path.has_lost_roulette()) text += "  ended by Russian roulette\n";
  if (path.fault) text += fmt::format("  {}\n", path.fault->what());
  return text;
}

}  // namespace twinray
