#include "app/session/datasets/coco.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <map>
#include <set>

#include "app/session/output/json_writer.h"
#include "base/error.h"
#include "base/write_file.h"
#include "scene/io/formats/json/text.h"
#include "scene/io/json_parser/entry.h"

namespace twinray {
namespace {

/// The lengths of the runs outside and inside a mask by turns, column by column.
struct Runs {
  std::vector<int64_t> lengths;
  int64_t end = 0;

  void add(int64_t pixel) {
    if (pixel > end || lengths.empty()) lengths.insert(lengths.end(), {pixel - end, 0});
    ++lengths.back();
    end = pixel + 1;
  }
};

/// From the fourth on, a length is stored less the one two before it. Each number is signed, and takes five bits to a
/// character, lowest first, with a sixth that says whether more follow.
std::string compressed(std::span<const int64_t> lengths) {
  std::string text;
  for (size_t index = 0; index < lengths.size(); ++index) {
    int64_t rest = lengths[index] - (index > 2 ? lengths[index - 2] : 0);
    for (; rest < -16 || rest > 15; rest >>= 5) text += static_cast<char>('0' + 32 + (rest & 31));
    text += static_cast<char>('0' + (rest & 31));
  }
  return text;
}

using io::json::Entry;
using Replacements = std::map<std::string, std::string>;

/// Returns a value as JSON. An object gets other texts for some of its members.
std::string text_of(const Entry& value, const Replacements& replacements = {}) {
  if (value.is_string()) return io::json::string_text(value.as_string());
  std::vector<std::string> parts;
  if (value.is_list()) {
    for (const Entry& item : value.items()) parts.push_back(text_of(item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (!value.is_object()) return value.canonical_text();
  for (const io::json::Member& member : value.members()) {
    const auto other = replacements.find(member.key);
    parts.push_back(fmt::format("{}: {}", io::json::string_text(member.key),
                                other == replacements.end() ? text_of(Entry(member)) : other->second));
  }
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

/// An item in one of the lists of an annotation file that is being joined to others.
struct PartItem {
  io::json::Object object;
  const std::filesystem::path& part;
  uint64_t images_before;  ///< In the earlier files.

  uint64_t number(std::string_view key) { return object.require(key).as_whole_number({}); }
};

/// Writes one list of the joined file. change(item) returns what is to be different, or nothing to leave the item out.
void write_joined_list(std::span<const std::filesystem::path> parts, std::string_view key, const FileDescriptor& file,
                       const std::function<std::optional<Replacements>(PartItem)>& change) {
  std::string text = fmt::format("\"{}\": [", key);
  const char* separator = "\n";
  uint64_t images_before = 0;
  for (const std::filesystem::path& part : parts) {
    io::FileAccess access(part, std::nullopt, {});
    const io::SourceFile source(part, access);
    const io::json::Value value = io::json::parse(source);
    const auto list = [&](std::string_view name) {
      return io::json::Object(Entry("annotations", value)).require(name).items();
    };
    for (const Entry& item : list(key)) {
      if (const auto replacements = change({io::json::Object(item), part, images_before}))
        text.append(std::exchange(separator, ",\n")).append(text_of(item, *replacements));
    }
    images_before += list("images").size();
    file.write(std::exchange(text, {}));
  }
  file.write(text + "\n]");
}

}  // namespace

std::vector<CocoAnnotation> annotate_for_coco(std::span<const LabelledObject> objects,
                                              std::span<const uint32_t> instance_ids, uint32_t width) {
  const size_t height = instance_ids.size() / width;
  std::map<uint32_t, std::pair<PixelBox, Runs>> seen;
  auto last = seen.end();
  for (uint32_t x = 0; x < width; ++x) {
    for (size_t y = 0; y < height; ++y) {
      const uint32_t id = instance_ids[y * width + x];
      if (id == 0) continue;
      if (last == seen.end() || last->first != id) last = seen.try_emplace(id).first;
      last->second.first.add(static_cast<int>(x), static_cast<int>(y));
      last->second.second.add(static_cast<int64_t>(x * height + y));
    }
  }

  std::vector<CocoAnnotation> annotations;
  for (const LabelledObject& object : objects) {
    const auto found = seen.find(object.instance_id);
    if (found == seen.end()) continue;
    auto& [box, runs] = found->second;
    if (runs.end < std::ssize(instance_ids)) runs.lengths.push_back(std::ssize(instance_ids) - runs.end);
    annotations.push_back({object.instance_id, object.class_id, object.name, box, compressed(runs.lengths)});
  }
  return annotations;
}

std::string coco_file(const Dataset& dataset, std::span<const std::vector<CocoAnnotation>> annotations,
                      std::span<const std::string> class_names) {
  std::map<uint32_t, std::string> classes;
  for (const std::string& name : class_names) classes.emplace(classes.size() + 1, name);
  std::vector<std::pair<uint64_t, const CocoAnnotation*>> all;
  for (size_t image = 0; image < annotations.size(); ++image) {
    for (const CocoAnnotation& annotation : annotations[image]) {
      all.emplace_back(image + 1, &annotation);
      classes.emplace(annotation.class_id, fmt::format("class {}", annotation.class_id));
    }
  }

  JsonWriter json;
  json.object("info", [] {});
  uint64_t id = 0;
  json.objects("images", dataset.images, [&](const DatasetImage& image) {
    json.member("id", ++id);
    json.member("file_name", dataset.relative(image.color));
    json.member("width", dataset.width);
    json.member("height", dataset.height);
  });
  id = 0;
  json.objects("annotations", all, [&](const auto& entry) {
    const auto& [instance_id, class_id, name, box, mask] = *entry.second;
    json.member("id", ++id);
    json.member("image_id", entry.first);
    json.member("category_id", class_id);
    json.member("instance_id", instance_id);
    json.member("name", name);
    json.member("iscrowd", 0);
    json.member("area", box.count);
    json.member("bbox",
                std::vector{box.first.x, box.first.y, box.last.x - box.first.x + 1, box.last.y - box.first.y + 1});
    const std::string_view counts = mask;
    json.object("segmentation", [&] {
      json.member("size", std::vector{dataset.height, dataset.width});
      json.member("counts", counts);
    });
  });
  json.objects("categories", classes, [&](const auto& entry) {
    json.member("id", entry.first);
    json.member("name", entry.second);
  });
  return json.finish_as_line();
}

void join_coco_files(std::span<const std::filesystem::path> parts, const std::filesystem::path& whole) {
  const Dataset beside_whole{whole};
  write_file_with(whole, [&](const FileDescriptor& file) {
    file.write("{\"info\": {},\n");
    write_joined_list(parts, "images", file, [&](PartItem image) {
      const std::string name =
          beside_whole.relative(image.part.parent_path() / image.object.require("file_name").as_string());
      return Replacements{{"id", std::to_string(image.images_before + image.number("id"))},
                          {"file_name", io::json::string_text(name)}};
    });
    file.write(",\n");
    uint64_t id = 0;
    write_joined_list(parts, "annotations", file, [&](PartItem annotation) {
      return Replacements{{"id", std::to_string(++id)},
                          {"image_id", std::to_string(annotation.images_before + annotation.number("image_id"))}};
    });
    file.write(",\n");
    std::set<uint64_t> classes;
    write_joined_list(parts, "categories", file, [&](PartItem category) {
      return classes.insert(category.number("id")).second ? std::optional(Replacements()) : std::nullopt;
    });
    file.write("}\n");
  });
}

}  // namespace twinray
