#include "remap/outline/ir_metadata.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace cxxremap::outline {
namespace {

// Generated code may have a whole program on a line. Past this, a column stands for itself.
constexpr uint32_t kLongestLine = 1000;

bool IsInWord(char c) { return llvm::isAlnum(c) || c == '_'; }

// Takes a word, or one other character, off the front. Empty at the end of the line's code.
llvm::StringRef NextToken(llvm::StringRef& rest) {
  rest = rest.ltrim();
  if (rest.starts_with("//")) return "";
  const size_t size = std::max<size_t>(1, rest.take_while(IsInWord).size());
  const llvm::StringRef token = rest.take_front(size);
  rest = rest.substr(size);
  return token;
}

// Without template arguments, so that every instantiation has the same lines.
uint32_t HashOfPlainName(llvm::StringRef name) {
  return static_cast<uint32_t>(llvm::xxh3_64bits(name.split('<').first));
}

}  // namespace

SourceText::SourceText(std::string text)
    : text_(std::move(text)), digest_(text_.empty() ? 0 : llvm::xxh3_64bits(text_)) {
  if (!text_.empty()) llvm::StringRef(text_).split(lines_, '\n');
}

llvm::StringRef SourceText::TextOf(uint32_t line) const {
  return line - 1 < lines_.size() ? lines_[line - 1].take_front(kLongestLine) : "";
}

void SourceText::Describe(Line& line) const {
  llvm::StringRef rest = TextOf(line.number);
  line.text = rest.empty() ? line.number : 0;
  for (llvm::StringRef token; !(token = NextToken(rest)).empty();) {
    const uint64_t hash = llvm::xxh3_64bits(token);
    line.text = line.text * 31 + static_cast<uint32_t>(hash);
    line.tokens |= uint64_t{1} << (hash >> 58);
  }
}

uint16_t SourceText::TokenAt(uint32_t line, uint32_t column) const {
  const llvm::StringRef text = TextOf(line);
  if (column - 1 >= text.size()) return static_cast<uint16_t>(column);
  llvm::StringRef rest = text.substr(column - 1);
  const llvm::StringRef token = NextToken(rest);
  uint64_t hash = llvm::xxh3_64bits(token);
  rest = text.take_front(column - 1);
  for (llvm::StringRef earlier; !(earlier = NextToken(rest)).empty();) {
    if (earlier == token) ++hash;
  }
  return static_cast<uint16_t>(hash);
}

void Metadata::Define(llvm::StringRef line) {
  const auto [node, text] = line.split(" = ");
  nodes_[node] = text;
}

const Metadata::Source* Metadata::SourceOf(llvm::StringRef node) {
  if (node.empty()) return nullptr;
  Source& source = sources_[node];
  if (source.text != nullptr) return &source;
  const auto fields = Tokenize(TextOf(node));
  const std::string name = Unquoted(After(fields, "filename"));
  llvm::SmallString<128> path;
  if (llvm::sys::path::is_relative(name)) path = Unquoted(After(fields, "directory"));
  llvm::sys::path::append(path, name);
  source.text = std::make_unique<SourceText>(read_source_(std::string(path)));
  source.file = out_.Add(File{out_.Add(llvm::sys::path::filename(name)), source.text->digest()});
  return &source;
}

Id Metadata::LineIn(const Scope& scope, uint32_t number) {
  if (number == 0 || scope.source == nullptr) return 0;
  Line line = {scope.source->file, number, scope.name};
  scope.source->text->Describe(line);
  return out_.Add(line);
}

Metadata::Scope Metadata::ScopeOf(llvm::StringRef node) {
  if (node.empty()) return {};
  if (const auto [known, is_new] = scopes_.try_emplace(node); !is_new) return known->second;
  const auto fields = Tokenize(TextOf(node));
  const bool is_function = llvm::is_contained(fields, "!DISubprogram");
  Scope scope = is_function ? Scope() : ScopeOf(After(fields, "scope"));
  scope.source = SourceOf(After(fields, "file"));
  if (keeps_discriminators_) scope.discriminator = NumberIn(After(fields, "discriminator"));
  if (is_function) {
    const std::string name = Unquoted(After(fields, "name"));
    const std::string symbol = Unquoted(After(fields, "linkageName"));
    scope.name = HashOfPlainName(name);
    const Id line = LineIn(scope, NumberIn(After(fields, "line")));
    scope.subprogram = out_.Add(Subprogram{out_.Add(symbol.empty() ? name : symbol), line});
  }
  return scopes_[node] = scope;
}

Id Metadata::LocationOf(llvm::StringRef node) {
  if (node.empty()) return 0;
  if (const auto [known, is_new] = locations_.try_emplace(node); !is_new) return known->second;
  const auto fields = Tokenize(TextOf(node));
  const Scope scope = ScopeOf(After(fields, "scope"));
  const auto line = static_cast<uint32_t>(NumberIn(After(fields, "line")));
  Location location = {LocationOf(After(fields, "inlinedAt")), scope.subprogram,
                       LineIn(scope, line)};
  location.discriminator = scope.discriminator;
  if (location.line != 0) {
    location.token = scope.source->text->TokenAt(line, NumberIn(After(fields, "column")));
  }
  return locations_[node] = out_.Add(location);
}

std::vector<uint32_t> Metadata::BranchWeights(llvm::StringRef node) const {
  const auto fields = Tokenize(TextOf(node));
  std::vector<uint32_t> weights;
  for (size_t i = 1; i < fields.size(); ++i) {
    if (fields[i - 1] == "i32") weights.push_back(static_cast<uint32_t>(NumberIn(fields[i])));
  }
  return weights;
}

}  // namespace cxxremap::outline
