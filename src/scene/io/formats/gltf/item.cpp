#include "scene/io/formats/gltf/item.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/messages.h"
#include "scene/io/common/parse_number.h"

namespace twinray::io::gltf {

uint32_t Table::index_of(const json::Entry& reference) const {
  const uint32_t index = reference.as_whole_number({});
  if (index >= size()) {
    reference.location().fail(fmt::format("there is no {} {}; the file has {}, counted from 0", noun_, index, size()));
  }
  return index;
}

uint32_t Table::index_of(const std::string& choice) const {
  const std::vector<std::string> names = labels();
  const auto named = static_cast<uint32_t>(std::ranges::find(names, choice) - names.begin());
  const uint32_t index = named < size() ? named : parse_number<uint32_t>(choice).value_or(named);
  if (index >= size())
    throw InputError(unknown_name(noun_, choice, std::vector<std::string_view>(names.begin(), names.end())));
  return index;
}

bool Table::offers(const std::string& choice) const {
  return std::ranges::count(labels(), choice) > 0 || parse_number<size_t>(choice).value_or(size()) < size();
}

std::vector<std::string> Table::labels() const {
  std::vector<std::string> names;
  for (const Item& item : items_) {
    const std::string name = item.text("name");
    names.push_back(name.empty() ? std::to_string(names.size()) : name);
  }
  return names;
}

}  // namespace twinray::io::gltf
