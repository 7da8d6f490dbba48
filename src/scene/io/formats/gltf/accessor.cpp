#include "scene/io/formats/gltf/accessor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace twinray::io::gltf {
namespace {

/// Calls `use` with a value of the type that the item's "componentType" names.
void with_component_type(const Item& item, auto use) {
  const json::Entry type = item.require("componentType");
  switch (type.as_whole_number({})) {
    case 5120: return use(int8_t{});
    case 5121: return use(uint8_t{});
    case 5122: return use(int16_t{});
    case 5123: return use(uint16_t{});
    case 5125: return use(uint32_t{});
    case 5126: return use(float{});
    default: type.fail("is not one of glTF's types");
  }
}

uint32_t width_of(const Item& accessor) {
  constexpr std::array<std::string_view, 5> types{"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
  constexpr std::array<uint32_t, 5> widths{1, 2, 3, 4, 16};
  return widths[accessor.require("type").as_choice("accessor type", types)];
}

/// Reads elements from a buffer view. `holder` names the view and the offset, and `typed` names the component type.
template <typename Value>
std::vector<Value> read_view(const Document& document, const Item& holder, const Item& typed, uint64_t count,
                             uint32_t width) {
  const json::Entry reference = holder.require("bufferView");
  const std::string_view bytes = document.bytes_of_view(reference);
  const uint64_t offset = holder.whole("byteOffset");
  std::vector<Value> values;
  with_component_type(typed, [&]<typename Component>(Component component) {
    if constexpr (std::is_integral_v<Value> && !std::is_unsigned_v<Component>) {
      typed.require("componentType").fail("must be an unsigned whole number, for indices");
    } else {
      const uint64_t size = width * sizeof component;
      const uint64_t stride =
          max<uint64_t>(document.buffer_views[reference].whole("byteStride", 0, {0, 1 << 16}), size);
      if (const uint64_t end = offset + count * stride - stride + size; count > 0 && end > bytes.size()) {
        holder.location().fail(fmt::format("the accessor's {} elements end at byte {}, but its buffer view has {}",
                                           count, end, bytes.size()));
      }
      values.resize(count * width);
      for (size_t element = 0; element < count; ++element) {
        for (size_t i = 0; i < width; ++i) {
          std::memcpy(&component, &bytes[offset + element * stride + i * sizeof component], sizeof component);
          values[element * width + i] = static_cast<Value>(component);
        }
      }
    }
  });
  return values;
}

template <typename Value>
std::vector<Value> read_elements(const Document& document, const json::Entry& reference, const Range& widths) {
  const Item& accessor = document.accessors[reference];
  const uint32_t width = width_of(accessor);
  if (!widths.contains(width)) reference.fail(fmt::format("cannot be an accessor of type {}", accessor.text("type")));
  const uint64_t count = accessor.require("count").as_whole_number({});

  std::vector<Value> values;
  if (accessor.find("bufferView")) {
    values = read_view<Value>(document, accessor, accessor, count, width);
  } else {
    // An accessor with no view is all zeros. They take no room in the file, but they go with other data that do,
    // however well compressed.
    if (count > 16 * document.size()) accessor.require("count").fail("is more than a file of this size can need");
    values.resize(count * width);
  }

  if (const Item sparse = accessor["sparse"]) {
    const uint32_t changed = sparse.require("count").as_whole_number({});
    const Item indices(sparse.require("indices"));
    const auto changed_indices = read_view<uint32_t>(document, indices, indices, changed, 1);
    const auto changes = read_view<Value>(document, Item(sparse.require("values")), accessor, changed, width);
    for (size_t change = 0; change < changed; ++change) {
      if (changed_indices[change] >= count) {
        indices.location().fail(
            fmt::format("there is no element {}; the accessor has {}, counted from 0", changed_indices[change], count));
      }
      std::copy_n(&changes[change * width], width, &values[size_t{changed_indices[change]} * width]);
    }
  }
  return values;
}

}  // namespace

AccessorData read_accessor(const Document& document, const json::Entry& reference, const Range& widths) {
  const Item& accessor = document.accessors[reference];
  AccessorData numbers{width_of(accessor), read_elements<float>(document, reference, widths)};
  apply_normalization(accessor, numbers.values);
  return numbers;
}

std::vector<uint32_t> read_indices(const Document& document, const json::Entry& reference) {
  return read_elements<uint32_t>(document, reference, {1, 1});
}

void apply_normalization(const Item& accessor, std::span<float> values) {
  if (!accessor.flag("normalized")) return;
  with_component_type(accessor, [&]<typename Component>(Component /*tag*/) {
    if (!std::is_integral_v<Component>) return;
    for (float& value : values) value = max(value / static_cast<float>(std::numeric_limits<Component>::max()), -1.0f);
  });
}

}  // namespace twinray::io::gltf
