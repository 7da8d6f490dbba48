#pragma once

// These functions carry the members of a scene.json that had no effect from loading to saving, so that they are not
// lost.

#include <vector>

#include "scene/common/provenance.h"
#include "scene/io/formats/json/field_text.h"
#include "scene/io/formats/json/fields.h"

namespace twinray::io::json {

UnusedText keep_text(const Member& member);

/// Returns the members of a material or an environment that name an image which was not read.
std::vector<UnusedText> find_missing_images(const Entry& owner, const References& references);

/// Adds a member that was kept. The object must not have its key yet.
void put_unused(ObjectText& object, const UnusedText& unused, const Names& names);

/// Adds the members of `missing` that are fields of the parameters, and that the object does not have yet.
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
