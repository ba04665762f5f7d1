#include "remap/formats/instr/memprof.h"

#include <algorithm>
#include <array>
#include <string>

#include "remap/formats/instr/hash_table.h"

namespace cxxremap::instr {
namespace {

constexpr size_t kFrameSize = 17;

// Version 0 starts with an offset, which lies past its three-word header.
constexpr uint64_t kLeastOffset = 3 * kWord;

// The size of each field of an allocation's statistics, by its number in a schema.
constexpr std::array kFieldSizes = {
    size_t{0},
#define MIBEntryDef(NameTag, Name, Type) sizeof(Type),
#include "llvm/ProfileData/MIBEntryDef.inc"
#undef MIBEntryDef
};

Frame ReadFrame(Cursor& in) {
  return {in.Word(), in.Read<uint32_t>(), in.Read<uint32_t>(), in.Read<uint8_t>()};
}

class MemProfReader {
 public:
  MemProfReader(Cursor& in, MemProf& profile)
      : in_(in), file_(in.At(0).rest()), profile_(profile) {}

  // Versions 0 to 2: hash tables of records, frames and, in the last, stacks.
  bool ReadTables() {
    const uint64_t record_directory = in_.Word();
    const uint64_t frame_entries = in_.Word();
    const HashTable frames(file_, frame_entries, in_.Word());
    std::optional<HashTable> stacks;
    if (profile_.version == MemProf::kStackTableVersion) {
      const uint64_t stack_entries = in_.Word();
      stacks.emplace(file_, stack_entries, in_.Word(), KeySize::kOneWord);
    }
    ReadSchema();
    const HashTable records(file_, in_.position(), record_directory);
    const auto read_frame = [&](uint64_t id, Cursor& data) { frames_[id] = ReadFrame(data); };
    const auto read_stack = [&](uint64_t id, Cursor& data) {
      stacks_[id] = ReadFrameIds(data, data.rest().size() / kWord);
    };
    return ReadTable(frames, read_frame) && (!stacks || ReadTable(*stacks, read_stack)) &&
           ReadRecords(records);
  }

  // Versions 3 and 4: an array of frames, a tree of stacks, and a hash table of records.
  bool ReadTree(Storage& storage) {
    const uint64_t tree_offset = in_.Word();
    const uint64_t record_entries = in_.Word();
    const HashTable records(file_, record_entries, in_.Word());
    uint64_t data_accesses_offset = 0;
    if (profile_.version >= MemProf::kCalleesVersion) {
      data_accesses_offset = in_.Word();
      profile_.summary.resize(in_.Fits(in_.Read<uint32_t>(), kWord));
      for (uint64_t& field : profile_.summary) field = in_.Word();
    }
    ReadSchema();
    frame_array_ = in_.Take(tree_offset - in_.position());
    tree_ = in_.Take(record_entries - in_.position());
    if (!ReadRecords(records)) return false;
    if (data_accesses_offset != 0) {
      in_.Take(data_accesses_offset - in_.position());
      profile_.data_accesses = DataAccesses::Read(in_, storage);
    }
    return in_.ok();
  }

 private:
  static std::vector<uint64_t> ReadWords(Cursor& in) {
    std::vector<uint64_t> words(in.Count(kWord));
    for (uint64_t& word : words) word = in.Word();
    return words;
  }

  void ReadSchema() {
    profile_.schema = ReadWords(in_);
    for (const uint64_t field : profile_.schema) {
      if (field == 0 || field >= kFieldSizes.size()) return in_.Fail();
      statistics_size_ += kFieldSizes[field];
    }
  }

  bool ReadTable(const HashTable& table, absl::FunctionRef<void(uint64_t, Cursor&)> read) {
    if (!in_.ok() || !table.ok()) return false;
    in_ = in_.At(std::max(in_.position(), table.end()));
    return table.ForEach([&](const HashTable::Entry& entry) {
      Cursor key(entry.key);
      Cursor data(entry.data);
      read(key.Word(), data);
      return key.done() && data.done();
    });
  }

  bool ReadRecords(const HashTable& table) {
    return ReadTable(table, [&](uint64_t function, Cursor& in) {
      const auto [place, added] = profile_.records.try_emplace(function);
      if (!added) return in.Fail();
      MemProf::Record& record = place->second;
      record.allocations.resize(in.Count(sizeof(uint32_t) + statistics_size_));
      for (MemProf::Allocation& allocation : record.allocations) {
        allocation = {ReadStack(in), in.Take(statistics_size_)};
      }
      record.call_sites.resize(in.Count(sizeof(uint32_t)));
      for (MemProf::CallSite& site : record.call_sites) {
        site.stack = ReadStack(in);
        if (profile_.version >= MemProf::kCalleesVersion) site.callees = ReadWords(in);
      }
    });
  }

  Stacks::Id ReadStack(Cursor& in) {
    if (profile_.version >= MemProf::kStackTreeVersion) return ReadTreePath(in);
    if (profile_.version < MemProf::kStackTableVersion) return ReadFrameIds(in, in.Count(kWord));
    const auto stack = stacks_.find(in.Word());
    if (stack != stacks_.end()) return stack->second;
    in.Fail();
    return Stacks::kEmpty;
  }

  // The innermost frame comes first.
  Stacks::Id ReadFrameIds(Cursor& in, size_t count) {
    const Cursor ids = in.Part(count, kWord);
    Stacks::Id stack = Stacks::kEmpty;
    while (count > 0 && in.ok()) {
      const auto frame = frames_.find(ids.At(--count * kWord).Word());
      if (frame == frames_.end()) {
        in.Fail();
      } else {
        stack = profile_.stacks.Push(stack, frame->second);
      }
    }
    return stack;
  }

  // A path is a depth, then frames from the innermost. A negative number jumps forward to frames
  // that it shares with another path, which `stacks_` remembers by their place.
  Stacks::Id ReadTreePath(Cursor& in) {
    Cursor path = Cursor(tree_).At(uint64_t{in.Read<uint32_t>()} * sizeof(int32_t));
    const auto depth = path.Read<uint32_t>();
    std::vector<std::pair<size_t, Frame>> unseen;
    Stacks::Id stack = Stacks::kEmpty;
    while (unseen.size() < depth && path.ok() && in.ok()) {
      int64_t element = path.Read<int32_t>();
      if (element < 0) {
        path.Take(-element - 1, sizeof(int32_t));
        element = path.Read<uint32_t>();
      }
      if (const auto seen = stacks_.find(path.position()); seen != stacks_.end()) {
        stack = seen->second;
        break;
      }
      Cursor frame = Cursor(frame_array_).At(element * kFrameSize);
      unseen.emplace_back(path.position(), ReadFrame(frame));
      if (!frame.ok()) path.Fail();
    }
    for (auto next = unseen.rbegin(); next != unseen.rend(); ++next) {
      stack = stacks_[next->first] = profile_.stacks.Push(stack, next->second);
    }
    if (!path.ok() || profile_.stacks[stack].depth != depth) in.Fail();
    return stack;
  }

  Cursor& in_;
  const std::string_view file_;
  MemProf& profile_;
  size_t statistics_size_ = 0;
  absl::flat_hash_map<uint64_t, Frame> frames_;
  absl::flat_hash_map<uint64_t, Stacks::Id> stacks_;
  std::string_view frame_array_;
  std::string_view tree_;
};

}  // namespace

absl::StatusOr<MemProf> ReadMemProf(Cursor& file, Storage& storage) {
  MemProf profile;
  if (Cursor(file).Word() < kLeastOffset) profile.version = file.Word();
  if (profile.version > MemProf::kCalleesVersion) {
    return absl::InvalidArgumentError("MemProf version " + std::to_string(profile.version) +
                                      " is newer than cxxremap; make the profile with "
                                      "`llvm-profdata merge --memprof-version=4`");
  }
  MemProfReader reader(file, profile);
  if (profile.version < MemProf::kStackTreeVersion ? reader.ReadTables()
                                                   : reader.ReadTree(storage)) {
    return profile;
  }
  return absl::InvalidArgumentError("cut short or damaged in its MemProf data");
}

namespace {

class MemProfWriter {
 public:
  MemProfWriter(const MemProf& profile, Output& out)
      : profile_(profile),
        stacks_(profile.stacks),
        out_(out),
        frame_ids_(stacks_.end()),
        stack_ids_(stacks_.end()) {
    absl::flat_hash_map<decltype(Frame().fields()), uint32_t> ids;
    for (Stacks::Id stack = 1; stack < stacks_.end(); ++stack) {
      const Frame& frame = stacks_[stack].innermost;
      const auto [id, added] = ids.try_emplace(frame.fields(), frames_.size());
      if (added) frames_.push_back(frame);
      frame_ids_[stack] = id->second;
    }
    std::vector<bool> used(stacks_.end());
    for (const auto& [function, record] : profile.records) {
      for (const auto& allocation : record.allocations) used[allocation.stack] = true;
      for (const auto& site : record.call_sites) used[site.stack] = true;
    }
    for (Stacks::Id stack = 0; stack < stacks_.end(); ++stack) {
      if (used[stack]) used_stacks_.push_back(stack);
    }
  }

  void WriteTables() {
    const bool has_stack_table = profile_.version == MemProf::kStackTableVersion;
    const size_t header = out_.position();
    for (int i = 0; i < (has_stack_table ? 5 : 3); ++i) out_.Reserve();
    WriteWords(profile_.schema);
    out_.Patch(header, WriteRecords());

    std::vector<uint64_t> frame_ids(frames_.size());
    for (size_t id = 0; id < frames_.size(); ++id) frame_ids[id] = id;
    out_.Patch(header + kWord, out_.position());
    out_.Patch(header + 2 * kWord, WriteTable(frame_ids, KeySize::kStored,
                                              [&](size_t id) { WriteFrame(frames_[id]); }));
    if (!has_stack_table) return;
    out_.Patch(header + 3 * kWord, out_.position());
    out_.Patch(header + 4 * kWord, WriteTable(used_stacks_, KeySize::kOneWord,
                                              [&](uint64_t stack) { WriteFrameIds(stack); }));
  }

  void WriteTree() {
    const size_t tree = out_.Reserve();
    const size_t record_entries = out_.Reserve();
    const size_t record_directory = out_.Reserve();
    size_t data_accesses = 0;
    if (profile_.version >= MemProf::kCalleesVersion) {
      data_accesses = out_.Reserve();
      out_.Write<uint32_t>(profile_.summary.size());
      for (const uint64_t field : profile_.summary) out_.Word(field);
    }
    WriteWords(profile_.schema);
    for (const Frame& frame : frames_) WriteFrame(frame);
    out_.Patch(tree, out_.position());
    WritePaths();
    out_.Patch(record_entries, out_.position());
    out_.Patch(record_directory, WriteRecords());
    if (!profile_.data_accesses) return;
    out_.Patch(data_accesses, out_.position());
    profile_.data_accesses->Write(out_);
  }

 private:
  void WriteWords(const std::vector<uint64_t>& words) {
    out_.Word(words.size());
    for (const uint64_t word : words) out_.Word(word);
  }

  void WriteFrame(const Frame& frame) {
    out_.Word(frame.function);
    out_.Write(frame.line_offset);
    out_.Write(frame.column);
    out_.Write(frame.inlined);
  }

  void WriteFrameIds(Stacks::Id stack) {
    for (; stack != Stacks::kEmpty; stack = stacks_[stack].caller) out_.Word(frame_ids_[stack]);
  }

  // A path may jump only forward to the frames it shares, so the array is built from its end.
  void WritePaths() {
    std::vector<uint32_t> reversed;
    absl::flat_hash_map<Stacks::Id, uint32_t> places;
    for (const uint64_t stack : used_stacks_) {
      std::vector<Stacks::Id> unwritten;
      Stacks::Id shared = stack;
      for (; shared != Stacks::kEmpty && !places.contains(shared);
           shared = stacks_[shared].caller) {
        unwritten.push_back(shared);
      }
      if (shared != Stacks::kEmpty) reversed.push_back(places[shared] - reversed.size());
      for (auto next = unwritten.rbegin(); next != unwritten.rend(); ++next) {
        places[*next] = reversed.size();
        reversed.push_back(frame_ids_[*next]);
      }
      stack_ids_[stack] = reversed.size();
      reversed.push_back(stacks_[stack].depth);
    }
    for (const uint64_t stack : used_stacks_) {
      stack_ids_[stack] = reversed.size() - 1 - stack_ids_[stack];
    }
    std::for_each(reversed.rbegin(), reversed.rend(), [&](uint32_t item) { out_.Write(item); });
  }

  void WriteStack(Stacks::Id stack) {
    if (profile_.version >= MemProf::kStackTreeVersion) return out_.Write(stack_ids_[stack]);
    if (profile_.version == MemProf::kStackTableVersion) return out_.Word(stack);
    out_.Word(stacks_[stack].depth);
    WriteFrameIds(stack);
  }

  // Each key is its own hash.
  uint64_t WriteTable(const std::vector<uint64_t>& keys, KeySize key_size,
                      absl::FunctionRef<void(uint64_t)> write_data) {
    return WriteHashTable(keys, out_, [&](size_t i) {
      if (key_size == KeySize::kStored) out_.Word(kWord);
      const size_t data_size = out_.Reserve();
      out_.Word(keys[i]);
      const size_t start = out_.position();
      write_data(keys[i]);
      out_.Patch(data_size, out_.position() - start);
    });
  }

  uint64_t WriteRecords() {
    std::vector<uint64_t> functions;
    functions.reserve(profile_.records.size());
    for (const auto& [function, record] : profile_.records) functions.push_back(function);
    return WriteTable(functions, KeySize::kStored, [&](uint64_t function) {
      const MemProf::Record& record = profile_.records.at(function);
      out_.Word(record.allocations.size());
      for (const MemProf::Allocation& allocation : record.allocations) {
        WriteStack(allocation.stack);
        out_.Append(allocation.statistics);
      }
      out_.Word(record.call_sites.size());
      for (const MemProf::CallSite& site : record.call_sites) {
        WriteStack(site.stack);
        if (profile_.version >= MemProf::kCalleesVersion) WriteWords(site.callees);
      }
    });
  }

  const MemProf& profile_;
  const Stacks& stacks_;
  Output& out_;
  std::vector<Frame> frames_;
  std::vector<uint64_t> used_stacks_;
  std::vector<uint32_t> frame_ids_;  // Of each stack's innermost frame.
  std::vector<uint32_t> stack_ids_;  // Where each used stack starts in the tree.
};

}  // namespace

void WriteMemProf(const MemProf& profile, Output& out) {
  if (profile.version > 0) out.Word(profile.version);
  MemProfWriter writer(profile, out);
  if (profile.version < MemProf::kStackTreeVersion) return writer.WriteTables();
  writer.WriteTree();
}

}  // namespace cxxremap::instr
