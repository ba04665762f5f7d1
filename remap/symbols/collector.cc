#include "remap/symbols/collector.h"

#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

std::string_view Collector::AddName(std::string_view name) {
  if (const auto known = names_.find(name); known != names_.end()) return *known;
  const std::string_view copy = llvm::StringRef(name).copy(*arena_);
  names_.insert(copy);
  return symbols_.names.emplace_back(copy);
}

std::string_view Collector::AddName(std::string_view file, std::string_view symbol) {
  return file.empty() ? AddName(symbol) : AddName(InFile(file, symbol));
}

void Collector::AddBodyHash(ProfileKind kind, std::string_view name, uint64_t hash) {
  name = AddName(name);
  if (!symbols_.body_hash_kind) symbols_.body_hash_kind = kind;
  if (symbols_.body_hash_kind == kind && body_hashes_.emplace(name, hash).second) {
    symbols_.body_hashes.push_back({name, hash});
  }
}

void Collector::AddRecord(InstrumentedRecord record) {
  record.name = AddName(record.name);
  if (body_hashes_.contains({record.name, record.hash})) return;
  AddBodyHash(ProfileKind::kInstrumentation, record.name, record.hash);
  symbols_.records.push_back(record);
}

void Collector::AddLinked(LinkedSymbol symbol, bool may_be_internalized) {
  symbol.source = llvm::StringRef(symbol.source).copy(*arena_);
  symbol.compile_unit = llvm::StringRef(symbol.compile_unit).copy(*arena_);
  symbols_.linked.push_back(symbol);
  symbols_.may_be_internalized |= may_be_internalized;
}

void Collector::AddPlainFunction(std::string_view file, std::string_view name,
                                 std::string_view stand_in) {
  symbols_.plain_functions.push_back(
      {llvm::StringRef(InFile(file, name)).copy(*arena_), llvm::StringRef(stand_in).copy(*arena_)});
}

void Collector::NoteDefiningFile(std::string_view name, std::string_view file) {
  const std::string respelled = InFile(file, AfterFile(name));
  symbols_.by_defining_file.emplace(name, llvm::StringRef(respelled).copy(*arena_));
}

void Collector::Warn(std::string_view file, std::string_view cause) {
  symbols_.warnings.push_back(std::string(file).append(": ").append(cause));
}

void Collector::NoteProducers(std::string_view text) {
  for (const llvm::StringRef producer : llvm::split(text, '\0')) {
    auto [vendor, version] = producer.split("clang version ");
    unsigned major = 0;
    // Apple numbers its releases in its own way.
    if (!vendor.contains("Apple") && !version.consumeInteger(10, major))
      named_clangs_.insert(major);
  }
}

// A library that another clang built names that one, so the version is known only if all agree.
std::optional<unsigned> Collector::ClangVersion() const {
  std::vector<unsigned> possible;
  for (const unsigned clang : named_clangs_) {
    if (layout_ == nullptr || (clang >= layout_->first_clang && clang <= layout_->last_clang)) {
      possible.push_back(clang);
    }
  }
  if (possible.size() == 1) return possible.front();
  if (layout_ != nullptr) return layout_->first_clang;
  return std::nullopt;
}

Symbols Collector::Finish() && {
  symbols_.clang_version = ClangVersion();
  symbols_.shows_linkage = true;
  symbols_.has_given_paths = symbols_.linked.empty();
  symbols_.storage = std::move(arena_);
  return std::move(symbols_);
}

std::string InFile(std::string_view file, std::string_view symbol) {
  return std::string(file).append(file.empty() ? "" : ";").append(symbol);
}

}  // namespace cxxremap
