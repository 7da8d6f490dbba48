#include "scene/io/formats/json/unused_text.h"

#include <utility>

#include "scene/io/common/paths.h"

namespace twinray::io::json {
namespace {

void append_value(UnusedText& unused, const Entry& entry) {
  if (entry.is_string() && entry.name() == "image") {
    unused.images.push_back(absolute_path_of(entry.location().path_of(entry.as_string())));
    unused.texts.emplace_back();
  } else if (entry.is_string()) {
    unused.texts.back() += string_text(entry.as_string());
  } else if (entry.is_object()) {
    unused.texts.back() += '{';
    for (const char* separator = ""; const Member& member : entry.members()) {
      unused.texts.back() += std::exchange(separator, ", ") + string_text(member.key) + ": ";
      append_value(unused, Entry(member));
    }
    unused.texts.back() += '}';
  } else if (entry.is_list()) {
    unused.texts.back() += '[';
    for (const char* separator = ""; const Entry& item : entry.items()) {
      unused.texts.back() += std::exchange(separator, ", ");
      append_value(unused, item);
    }
    unused.texts.back() += ']';
  } else {
    unused.texts.back() += entry.canonical_text();
  }
}

}  // namespace

UnusedText keep_text(const Member& member) {
  UnusedText unused{.key = member.key};
  append_value(unused, Entry(member));
  return unused;
}

std::vector<UnusedText> find_missing_images(const Entry& owner, const References& references) {
  std::vector<UnusedText> missing;
  if (!owner.is_object()) return missing;
  for (const Member& member : owner.members()) {
    if (lacks_image(Entry(member), references)) missing.push_back(keep_text(member));
  }
  return missing;
}

void put_unused(ObjectText& object, const UnusedText& unused, const Names& names) {
  std::string text = unused.texts.front();
  for (size_t index = 0; index < unused.images.size(); ++index)
    text += names.path(unused.images[index]) + unused.texts[index + 1];
  object.add(unused.key, text);
}

}  // namespace twinray::io::json
