// Prints what an old instrumentation profile says about one function of a new build.
//
//   cxxremap symbols new-binary > names.txt
//   read_profile old.profdata rules.txt names.txt FUNCTION BODY_HASH

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "cxxremap/index.h"
#include "cxxremap/instr_reader.h"

namespace {

int Fail(const std::string& message) {
  std::cerr << message << '\n';
  return 1;
}

void Print(const cxxremap::InstrRecord& record, const std::vector<std::string>& names) {
  std::cout << "counters";
  for (const uint64_t count : record.counters) std::cout << ' ' << count;
  std::cout << '\n';

  std::map<uint64_t, std::string> by_hash = {{0, "a function that was not instrumented"}};
  for (const std::string& name : names) by_hash[cxxremap::NameHash(name)] = name;
  for (const cxxremap::ValueSite& site : record.value_sites[cxxremap::InstrRecord::kCallTargets]) {
    for (const auto& [target, count] : site) {
      by_hash.try_emplace(target, "a function that is gone");
      std::cout << count << " calls to " << by_hash[target] << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6) return Fail("usage: read_profile PROFILE RULES NAMES FUNCTION BODY_HASH");
  const absl::StatusOr<cxxremap::Rules> rules = cxxremap::Rules::Load({argv[2]});
  if (!rules.ok()) return Fail(std::string(rules.status().message()));

  std::ifstream list(argv[3]);
  if (!list) return Fail(std::string("cannot read ") + argv[3]);
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name);) names.push_back(name);

  const absl::StatusOr<cxxremap::InstrReader> reader =
      cxxremap::InstrReader::Open(argv[1], *rules, {names.begin(), names.end()});
  if (!reader.ok()) return Fail(std::string(reader.status().message()));

  using Outcome = cxxremap::InstrLookup::Outcome;
  const cxxremap::InstrLookup found = reader->Find(argv[4], std::strtoull(argv[5], nullptr, 0));
  if (found.outcome == Outcome::kBodyChanged) return Fail("its body has changed");
  if (found.outcome == Outcome::kAmbiguous) return Fail("several records could be its own");
  if (found.outcome == Outcome::kMissing) return Fail("the profile lacks it");
  std::cout << "was " << found.old_name << '\n';
  Print(*found.record, names);
  return 0;
}
