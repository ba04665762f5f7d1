#include "remap/formats/bolt/bolt_name.h"

#include <algorithm>
#include <utility>

#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

std::string Spelled(const BoltName& old_name, std::string_view new_name, Linkage linkage) {
  std::string tail = old_name.tail;
  const bool is_stub = !tail.empty() && tail.front() == '@';
  if (linkage == Linkage::kLocal && !old_name.is_local() && !is_stub) tail.insert(0, "/1");
  if (linkage == Linkage::kExternal && old_name.is_local()) tail.erase(0, tail.find('('));

  const ProfileName parts = ProfileName::Split(new_name);
  if (!old_name.has_file || parts.separator == '\0') return std::string(new_name) + tail;
  const std::string file = linkage == Linkage::kExternal ? "" : "/" + std::string(parts.file);
  return std::string(new_name.substr(parts.file.size() + 1)) + file + tail;
}

}  // namespace

BoltName BoltName::Parse(std::string_view spelled) {
  const size_t end =
      std::min({spelled.find_first_of("/@", 1), spelled.find("(*", 1), spelled.size()});
  const std::string symbol(spelled.substr(0, end));
  const std::string_view tail = spelled.substr(end);
  if (const size_t last = tail.rfind('/'); last != tail.npos && last > 1 && tail.front() == '/') {
    const std::string_view file = tail.substr(1, last - 1);
    std::string name = std::string(file) + ":" + symbol;
    if (ProfileName::Split(name).file == file) {
      return {std::move(name), true, std::string(tail.substr(last))};
    }
  }
  return {symbol, false, std::string(tail)};
}

std::vector<std::string> Respell(const std::vector<const BoltName*>& names,
                                 const Renaming& renaming) {
  // Functions that only their numbers tell apart must keep those, or they would merge.
  NameMap<size_t> functions;
  for (const BoltName* each : names) {
    if (each->tail.substr(0, 1) != "@") ++functions[each->name];
  }
  std::vector<std::string> spellings;
  spellings.reserve(names.size());
  for (const BoltName* each : names) {
    const Linkage linkage =
        functions[each->name] > 1 ? Linkage::kUnknown : renaming.NewLinkage(each->name);
    std::string spelled = Spelled(*each, renaming.NewName(each->name), linkage);
    if (spelled == Spelled(*each, each->name, Linkage::kUnknown)) spelled.clear();
    spellings.push_back(std::move(spelled));
  }
  return spellings;
}

}  // namespace cxxremap
