#include "app/session/batch/outcome.h"

#include "app/session/output/json_writer.h"

namespace twinray {

void Outcome::add_to(Record& record) const {
  constexpr size_t most_warnings = 50;
  constexpr size_t longest_text = 2000;
  std::vector<std::string> kept = warnings;
  // The line that counts the rest is within the limit, so an outcome that is sent on stays as it is.
  if (kept.size() > most_warnings) {
    kept.resize(most_warnings - 1);
    kept.push_back(fmt::format("there are {} more warnings", warnings.size() - kept.size()));
  }
  for (std::string& warning : kept) warning.resize(min(warning.size(), longest_text));
  record.add(static_cast<int>(status))
      .add(cause.substr(0, 4 * longest_text))
      .add_list(kept)
      .add(environment)
      .add(images);
  record.add(fit.scale).add(fit.offset.x).add(fit.offset.y).add(fit.offset.z);
}

Outcome Outcome::take_from(Record& record) {
  const auto number = [&] { return record.take_number<double>(); };
  Outcome outcome{static_cast<ModelStatus>(record.take_number<uint32_t>()), record.take(), record.take_list()};
  outcome.environment = record.take();
  outcome.images = record.take_number<uint64_t>();
  outcome.fit = {number(), {number(), number(), number()}};
  return outcome;
}

std::string log_line(const BatchModel& model, const Outcome& outcome, double seconds) {
  const bool has_failed = outcome.status == ModelStatus::failed;
  const auto if_rendered = [&](const auto& value) { return has_failed ? std::nullopt : std::optional(value); };
  JsonWriter json;
  json.member("scene", model.name);
  json.member("file", model.path.native());
  json.member("status", names_of(outcome.status).at(static_cast<size_t>(outcome.status)));
  json.member("cause", has_failed ? std::optional(outcome.cause) : std::nullopt);
  json.member("warnings", outcome.warnings);
  json.member("seconds", std::round(1000 * seconds) / 1000);
  json.member("images", outcome.images);
  json.member("scale", if_rendered(outcome.fit.scale));
  json.member("offset", if_rendered(std::vector{outcome.fit.offset.x, outcome.fit.offset.y, outcome.fit.offset.z}));
  json.member("env", outcome.environment.empty() ? std::nullopt : std::optional(outcome.environment));
  return json.finish_as_line();
}

}  // namespace twinray
