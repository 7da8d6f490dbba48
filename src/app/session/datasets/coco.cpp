#include "app/session/datasets/coco.h"

#include <fmt/format.h>
#include <rapidjson/document.h>
#include <rapidjson/writer.h>

#include <map>
#include <set>

#include "app/session/output/json_writer.h"
#include "base/error.h"
#include "base/read_file.h"
#include "base/write_file.h"
#include "scene/io/common/utf8.h"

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

std::string text_of(const rapidjson::Value& value) {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer writer(buffer);
  value.Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

/// Streams one of the lists of several annotation files into a joined one.
class CocoJoiner {
 public:
  CocoJoiner(std::span<const std::filesystem::path> parts, const FileDescriptor& file) : parts_(parts), file_(file) {}

  /// Calls change(item, part, images_before, allocator) for each item, and writes those for which it returns true.
  void write_list(const char* key, auto change) const {
    std::string text = fmt::format("\"{}\": [", key);
    const char* separator = "\n";
    uint64_t images_before = 0;
    for (const std::filesystem::path& part : parts_) {
      rapidjson::Document document;
      document.Parse<rapidjson::kParseIterativeFlag>(read_file(part).c_str());
      const auto has_list = [&](const char* name) { return document.HasMember(name) && document[name].IsArray(); };
      if (document.HasParseError() || !document.IsObject() || !has_list(key) || !has_list("images"))
        throw InputError(part.string() + ": not a COCO file");
      for (rapidjson::Value& item : document[key].GetArray()) {
        if (change(item, part, images_before, document.GetAllocator()))
          text.append(std::exchange(separator, ",\n")).append(text_of(item));
      }
      images_before += document["images"].Size();
      file_.write(std::exchange(text, {}));
    }
    file_.write(text + "\n]");
  }

 private:
  std::span<const std::filesystem::path> parts_;
  const FileDescriptor& file_;
};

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
  using Part = const std::filesystem::path&;
  const auto member = [](rapidjson::Value& item, const char* key, Part part,
                         rapidjson::Type type) -> rapidjson::Value& {
    if (!item.IsObject() || !item.HasMember(key) || item[key].GetType() != type ||
        (item[key].IsNumber() && !item[key].IsUint64()))
      throw InputError(part.string() + ": not a COCO file");
    return item[key];
  };
  const auto number = [&](rapidjson::Value& item, const char* key, Part part) -> rapidjson::Value& {
    return member(item, key, part, rapidjson::kNumberType);
  };
  const Dataset beside_whole{whole};
  write_file_with(whole, [&](const FileDescriptor& file) {
    const CocoJoiner joiner(parts, file);
    file.write("{\"info\": {},\n");
    joiner.write_list("images", [&](rapidjson::Value& image, Part part, uint64_t images_before, auto& allocator) {
      number(image, "id", part).SetUint64(images_before + number(image, "id", part).GetUint64());
      rapidjson::Value& name = member(image, "file_name", part, rapidjson::kStringType);
      name.SetString(io::to_valid_utf8(beside_whole.relative(part.parent_path() / name.GetString())).c_str(),
                     allocator);
      return true;
    });
    file.write(",\n");
    uint64_t id = 0;
    joiner.write_list("annotations", [&](rapidjson::Value& annotation, Part part, uint64_t images_before,
                                         auto& /*allocator*/) {
      number(annotation, "id", part).SetUint64(++id);
      number(annotation, "image_id", part).SetUint64(images_before + number(annotation, "image_id", part).GetUint64());
      return true;
    });
    file.write(",\n");
    std::set<uint64_t> classes;
    joiner.write_list("categories",
                      [&](rapidjson::Value& category, Part part, uint64_t /*images_before*/, auto& /*allocator*/) {
                        return classes.insert(number(category, "id", part).GetUint64()).second;
                      });
    file.write("}\n");
  });
}

}  // namespace twinray
