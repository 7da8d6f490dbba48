#pragma once

// Carries the members of a scene.json that had no effect from loading to saving.

#include <vector>

#include "scene/common/provenance.h"
#include "scene/io/formats/json/field_text.h"
#include "scene/io/formats/json/fields.h"

namespace twinray::io::json {

UnusedText keep_text(const Member& member);

/// Those members of a material or an environment that name an image which was not read.
std::vector<UnusedText> find_missing_images(const Entry& owner, const References& references);

/// For a key that the object lacks.
void put_unused(ObjectText& object, const UnusedText& unused, const Names& names);

/// Adds those of them that are fields of the parameters, and that the object does not have by now.
template <typename Parameters>
void put_missing_images(ObjectText& object, const Parameters& parameters, std::span<const UnusedText> missing,
                        const Names& names) {
  if constexpr (HasFields<Parameters>) {
    for_each_field(parameters, [&](const auto& field, const auto& /*value*/) {
      const auto unused = std::ranges::find(missing, field.name, &UnusedText::key);
      if (unused != missing.end() && !object.has(field.name)) put_unused(object, *unused, names);
    });
  } else {
    std::visit([&](const auto& kind) { put_missing_images(object, kind, missing, names); }, parameters);
  }
}

}  // namespace twinray::io::json
