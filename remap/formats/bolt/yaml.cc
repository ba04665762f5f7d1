// Calls refer to functions by number, so only each function's `name` changes, and the hashes of
// names that pseudo-probes have. They are replaced where they stand, and all else is copied.

#include "remap/formats/bolt/yaml.h"

#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"
#include "llvm/Support/YAMLTraits.h"
#include "remap/formats/bolt/bolt_name.h"
#include "remap/formats/text_profile.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using llvm::StringRef;

// A scalar that holds a function's name, or the hash of one.
struct Slot {
  std::string_view raw;  // Its place in the text, with any quotes.
  std::optional<BoltName> name;
  uint64_t hash = 0;
  uint64_t weight = 0;
  std::string replacement = {};
};

bool IsPrintable(StringRef text) {
  return llvm::json::isUTF8(text) &&
         llvm::all_of(text, [](char c) { return !llvm::isASCII(c) || llvm::isPrint(c); });
}

// LLVM's parser takes all kinds of damage for a strange key.
bool IsKey(StringRef text) {
  return llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; });
}

class SlotFinder {
 public:
  explicit SlotFinder(const Input& text) : text_(text) {
    sources_.setDiagHandler(
        [](const llvm::SMDiagnostic& problem, void* self) {
          static_cast<SlotFinder*>(self)->Fail(problem.getLineNo(), problem.getMessage());
        },
        this);
  }

  absl::StatusOr<std::deque<Slot>> Find() && {
    llvm::yaml::Stream stream(text_.bytes(), sources_);
    llvm::yaml::document_iterator document = stream.begin();
    Visit(document->getRoot(), "", 0);
    RETURN_IF_ERROR(status_);
    if (++document != stream.end()) return FileError(text_.name(), "more follows the BOLT profile");
    RETURN_IF_ERROR(status_);
    if (!has_functions_) return FileError(text_.name(), "the BOLT profile has no 'functions'");
    if (!StringRef(text_.bytes()).rtrim().ends_with("\n...")) {
      return FileError(text_.name(), "the BOLT profile is cut short: its last line is not '...'");
    }
    return std::move(slots_);
  }

 private:
  static constexpr int kFunctionDepth = 2;  // The root, its "functions", and one of those.
  static constexpr int kMaxDepth = 32;

  void Fail(size_t line, std::string_view cause) {
    status_.Update(LineError(text_.name(), line, cause));
  }

  void Fail(const llvm::yaml::Node& node, std::string_view cause) {
    // A node that the parser made up after an error has no place in the text.
    const llvm::SMLoc start = node.getSourceRange().Start;
    if (!start.isValid()) return status_.Update(FileError(text_.name(), cause));
    Fail(sources_.FindLineNumber(start, 1), cause);
  }

  // After a failure no loop may step on, which would parse the rest of its node without a limit.
  void Visit(llvm::yaml::Node* node, StringRef key, int depth) {
    if (node == nullptr) return;
    if (depth > kMaxDepth) return Fail(*node, "nested too deeply for a BOLT profile");
    if (auto* scalar = llvm::dyn_cast<llvm::yaml::ScalarNode>(node)) {
      VisitScalar(*scalar, key, depth);
    } else if (auto* mapping = llvm::dyn_cast<llvm::yaml::MappingNode>(node)) {
      VisitMapping(*mapping, key, depth);
    } else if (auto* sequence = llvm::dyn_cast<llvm::yaml::SequenceNode>(node)) {
      for (llvm::yaml::Node& item : *sequence) {
        Visit(&item, key, depth + 1);
        if (!status_.ok()) return;
      }
    }
  }

  void VisitMapping(llvm::yaml::MappingNode& mapping, StringRef key, int depth) {
    const bool is_function = depth == kFunctionDepth && key == "functions";
    if (is_function) {
      function_ = nullptr;
      weight_ = 0;
    }
    for (llvm::yaml::KeyValueNode& entry : mapping) {
      const auto* name = llvm::dyn_cast_or_null<llvm::yaml::ScalarNode>(entry.getKey());
      if (name == nullptr || !IsKey(name->getRawValue()))
        return Fail(mapping, "expected 'key: value'");
      has_functions_ |= depth == 0 && name->getRawValue() == "functions";
      Visit(entry.getValue(), name->getRawValue(), depth + 1);
      if (!status_.ok()) return;
    }
    if (!is_function) return;
    if (function_ == nullptr) return Fail(mapping, "a function has no name");
    function_->weight = weight_;
  }

  void VisitScalar(const llvm::yaml::ScalarNode& scalar, StringRef key, int depth) {
    llvm::SmallString<128> buffer;
    const StringRef value = scalar.getValue(buffer);
    const std::string_view raw = scalar.getRawValue().rtrim();
    const bool is_count = key == "cnt" || key == "samples" || key == "events";
    const bool is_hash = key == "guid" || key == "gs";
    uint64_t number = 0;
    if ((is_count || is_hash) && value.getAsInteger(0, number)) {
      return Fail(scalar, "'" + key.str() + "' is not a number");
    }
    if (is_count) weight_ = llvm::SaturatingAdd(weight_, number);
    if (is_hash) slots_.push_back({raw, std::nullopt, number});
    if (key == "name" && depth == kFunctionDepth + 1 && !value.empty()) {
      if (!IsPrintable(value) || raw.find('\n') != std::string_view::npos) {
        return Fail(scalar, "a function's name is not one line of text");
      }
      function_ = &slots_.emplace_back(Slot{raw, BoltName::Parse(value)});
    }
  }

  const Input& text_;
  llvm::SourceMgr sources_;
  absl::Status status_;
  std::deque<Slot> slots_;
  bool has_functions_ = false;
  Slot* function_ = nullptr;
  uint64_t weight_ = 0;
};

// The name as a scalar in place of `raw`, with quotes if that had them or it needs them.
std::string Scalar(const std::string& name, std::string_view raw) {
  const bool was_plain = raw.front() != '\'' && raw.front() != '"';
  if (was_plain && llvm::yaml::needsQuotes(name) == llvm::yaml::QuotingType::None) return name;
  std::string quoted = "'";
  for (const char c : name) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

class BoltYaml final : public Profile {
 public:
  BoltYaml(Input text, std::deque<Slot> slots) : text_(std::move(text)), slots_(std::move(slots)) {}

  ProfileKind kind() const override { return ProfileKind::kBoltYaml; }
  Convention convention() const override { return Convention::kBolt; }

  void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const override {
    for (const Slot& slot : slots_) {
      visit(slot.name ? NameUse{NameUse::Role::kFunction, slot.name->name, 0, slot.weight, {}}
                      : NameUse{NameUse::Role::kMention, {}, slot.hash, 0, {}});
    }
  }

  absl::Status Rename(const Renaming& renaming) override {
    std::vector<const BoltName*> names;
    for (const Slot& slot : slots_) {
      if (slot.name) names.push_back(&*slot.name);
    }
    const std::vector<std::string> spellings = Respell(names, renaming);
    auto spelling = spellings.begin();
    for (Slot& slot : slots_) {
      if (!slot.name) {
        const uint64_t hash = renaming.NewHash(slot.hash);
        if (hash != slot.hash) slot.replacement = "0x" + llvm::utohexstr(hash);
      } else if (const std::string& name = *spelling++; !name.empty()) {
        slot.replacement = Scalar(name, slot.raw);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Merge(std::unique_ptr<Profile> other) override {
    return FileError(static_cast<const BoltYaml&>(*other).text_.name(),
                     "BOLT's YAML profiles number their functions, so they are not merged here; "
                     "convert each, then run merge-fdata");
  }

  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override {
    RETURN_IF_ERROR(RequireText(options, text_.name(), "a BOLT profile"));
    std::string_view rest = text_.bytes();
    for (const Slot& slot : slots_) {
      if (slot.replacement.empty()) continue;
      const auto start = static_cast<size_t>(slot.raw.data() - rest.data());
      // An anchor ends at "::f", but would swallow a replacement that starts otherwise.
      const bool stands_apart = StringRef(" \t\n[,").contains(rest[start - 1]);
      out << rest.substr(0, start) << (stands_apart ? "" : " ") << slot.replacement;
      rest.remove_prefix(start + slot.raw.size());
    }
    out << rest;
    return absl::OkStatus();
  }

 private:
  Input text_;
  std::deque<Slot> slots_;
};

}  // namespace

bool IsBoltYaml(std::string_view text) {
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.rtrim();
    if (!line.empty() && !line.starts_with("#")) return line == "---" || line == "header:";
  }
  return false;
}

absl::StatusOr<std::unique_ptr<Profile>> OpenBoltYaml(const Input& input) {
  ASSIGN_OR_RETURN(Input text, input.AsText());
  // LLVM's parser sees the final "..." only if a line end follows.
  if (!StringRef(text.bytes()).ends_with("\n")) {
    text = Input::FromBytes(std::string(text.bytes()) + "\n", text.name());
  }
  ASSIGN_OR_RETURN(std::deque<Slot> slots, SlotFinder(text).Find());
  return std::make_unique<BoltYaml>(text, std::move(slots));
}

}  // namespace cxxremap
