#include "scene/io/formats/json/file_placer.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/messages.h"

namespace twinray::io::json {

// It is kept out of line to save stack, as place() recurses as deep as files nest.
[[gnu::noinline]] Selection FilePlacer::take_selection(Object& node) const {
  Selection selection{.time = selection_.time, .playback = selection_.playback, .defines = selection_.defines};
  for (const auto& [key, member] : kinds_of_choice) {
    const std::optional<std::string>& outermost = selection_.inherited_choices.*member;
    selection.inherited_choices.*member = outermost ? outermost : selection_.choices.*member;
    if (const auto entry = node.take(key))
      selection.choices.*member = entry->is_string() ? entry->as_string() : std::to_string(entry->as_whole_number({}));
  }
  if (const auto time = node.take("time")) {
    selection.time = time->as_float();
    selection.playback = Playback::never;
  }
  if (const auto up = node.take("up")) selection.up = read_value<UpAxis>(*up, {}, {}, {});
  take_fields(node, selection.normalization);
  if (const auto defines = node.take("defines")) {
    for (const Member& member : defines->members()) selection.defines[member.key] = Entry(member).as_string();
  }
  return selection;
}

void FilePlacer::place(const Entry& file, Object& object, Node& node) {
  const Selection selection = take_selection(object);
  const auto materials = object.take("materials");
  const auto overrides = object.take("overrides");
  const Importer::PlacedFile placed =
      importer_.include(file.as_string(), file.location(), selection,
                        overrides ? read_overrides(*overrides, sources_, importer_.warnings()) : FileEdits());
  if (object.peek("time")) importer_.expect_animation(file.location().resolve(file.as_string()));
  for (const std::string& variant : placed.file->variants) {
    if (std::ranges::count(variants_, variant) == 0) variants_.push_back(variant);
  }
  for (const auto& [key, member] : kinds_of_choice) {
    const std::optional<std::string>& inherited = selection.inherited_choices.*member;
    if (inherited && placed.file->selection.choices.*member == inherited) taken_.*member = inherited;
  }

  FileReference reference{placed.file};
  for (const Member& member : materials ? materials->members() : Value::Members())
    reference.replacements.push_back({member.key, sources_.references.material(Entry(member))});
  node.instance =
      materials ? importer_.with_materials(placed, reference.replacements, materials->location()) : placed.prototype;
  if (importer_.may_be_saved()) node.file.record = std::make_shared<FileReference>(std::move(reference));
}

void FilePlacer::finish(const SourceFile& scene_file, FileContents& contents) const {
  for (const auto& [kind, member] : kinds_of_choice) {
    if (!(selection_.choices.*member) || selection_.inherited_choices.*member || taken_.*member) continue;
    scene_file.fail(fmt::format("no file that it places has the {} {}", kind, quote(*(selection_.choices.*member))));
  }
  contents.choices = taken_;
  contents.variants = variants_;
}

}  // namespace twinray::io::json
