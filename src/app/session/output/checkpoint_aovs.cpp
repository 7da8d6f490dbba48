#include "app/session/output/checkpoint_aovs.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "app/session/renderer/aov_cache.h"
#include "app/session/renderer/aovs.h"
#include "base/error.h"

namespace twinray {
namespace {

/// The AOVs that a checkpoint can have channels for. The others follow from the film and the guides.
std::vector<Aov> stored_aovs() {
  std::vector<Aov> aovs = data_aovs();
  std::erase(aovs, Aov::alpha);
  aovs.insert(aovs.end(), cryptomattes.begin(), cryptomattes.end());
  return aovs;
}

using kernel::DenoiserGuides;

/// The channels of the guides that are no AOVs of their own. "first_alpha" is the alpha of the first
/// hits, and not that of a transparent film.
constexpr std::array guide_channels{std::pair{"film.first_alpha", DenoiserGuides::alpha_slice},
                                    std::pair{"film.blending", DenoiserGuides::blending_slice},
                                    std::pair{"film.seen_emission", DenoiserGuides::emission_slice}};

}  // namespace

void add_aov_channels(std::vector<ExrChannel>& channels, const AovImages& images) {
  std::vector<Aov> aovs = stored_aovs();
  std::erase_if(aovs, [&](Aov aov) { return !images.has(slice_of(aov)); });
  std::ranges::move(channels_of(aovs, images), std::back_inserter(channels));
  for (const auto& [name, slice] : guide_channels) {
    if (images.has(slice)) channels.push_back({name, images.plane(slice).get(), sizeof(float)});
  }
}

AovImages allocate_stored_aovs(const codecs::ExrHeader& header) {
  AovImages images(header.width * header.height);
  for (const Aov aov : stored_aovs()) {
    const AovInfo& info = info_of(aov);
    const std::string first = info.has_many_channels() ? fmt::format("{}00.r", cryptomatte_layer_of(aov))
                                                       : std::string(info.channels.front());
    if (header.channels.contains(first)) images.add(slice_of(aov));
  }
  for (const auto& [name, slice] : guide_channels) {
    if (header.channels.contains(name)) images.add(slice);
  }
  const auto lacks = [&](kernel::AovSlice slice) { return !images.has(slice); };
  const std::array required{slice_of(Aov::albedo), slice_of(Aov::normal), slice_of(Aov::object_id),
                            DenoiserGuides::alpha_slice};
  if (!images.empty() && std::ranges::any_of(required, lacks)) throw InputError("it has only some of the passes");
  return images;
}

void add_missing_guides(Checkpoint& checkpoint) {
  AovImages& images = checkpoint.aovs;
  if (images.empty() || std::ranges::all_of(DenoiserGuides::slices, std::bind_front(&AovImages::has, &images))) return;

  std::ranges::fill(images.add(DenoiserGuides::blending_slice), 0);
  std::ranges::fill(images.add(DenoiserGuides::emission_slice), 0);
  std::ranges::copy(images.values<uint32_t>(slice_of(Aov::normal)), images.add(DenoiserGuides::normal_slice).begin());
  images.add(DenoiserGuides::albedo_slice);
  // An opaque background counts as grey.
  std::ranges::transform(images.values<Rgb>(slice_of(Aov::albedo)), images.values<float>(DenoiserGuides::alpha_slice),
                         images.values<Rgb>(DenoiserGuides::albedo_slice).begin(), [&](Rgb albedo, float alpha) {
                           return checkpoint.has_alpha ? albedo / max(alpha, 0x1p-10f) : albedo + (1 - alpha) / 2;
                         });
}

void normalize_format_1_normals(AovImages& images) {
  for (size_t pixel = 0; !images.empty() && pixel < images.pixels(); ++pixel) {
    Vec3& normal = images.values<Vec3>(slice_of(Aov::normal))[pixel];
    normal =
        images.values<uint32_t>(slice_of(Aov::object_id))[pixel] != 0 && !is_zero(normal) ? normalize(normal) : Vec3(0);
  }
}

void resolve_aovs(Checkpoint& checkpoint) {
  AovImages& images = checkpoint.aovs;
  if (images.empty()) return;
  images.set(slice_of(Aov::alpha), images.plane(DenoiserGuides::alpha_slice));
  const Film& film = checkpoint.saved.film;
  const kernel::FilmLayers& layers = film.shape.layers;
  if (layers.passes.light_groups && images.light_groups.size() != layers.group_count + 1U)
    throw InputError("its light groups do not match their names");
  for (const AovInfo& info : aov_table) {
    const kernel::AovSlice slice = slice_of(info.aov, layers);
    const auto value = film_value_of(slice, layers, checkpoint.has_alpha);
    if (value && (layers.passes | light_passes_for({&info.aov, 1})) == layers.passes)
      film.resolve(*value, images.add(slice));
  }
}

}  // namespace twinray
