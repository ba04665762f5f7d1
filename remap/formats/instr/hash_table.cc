#include "remap/formats/instr/hash_table.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "llvm/Support/MathExtras.h"

namespace cxxremap::instr {

HashTable::HashTable(std::string_view file, uint64_t entries_offset, uint64_t directory_offset,
                     KeySize key_size)
    : entries_(Cursor(file.substr(0, directory_offset)).At(entries_offset)), key_size_(key_size) {
  Cursor in = Cursor(file).At(directory_offset);
  const uint64_t buckets = in.Word();
  size_ = entries_.Fits(in.Word(), 3 * kWord);
  directory_ = in.Take(buckets, kWord);
  if (in.ok() && entries_.ok() && llvm::isPowerOf2_64(buckets)) end_ = in.position();
}

bool HashTable::VisitBucket(Cursor& in, Visitor visit) const {
  for (auto left = in.Read<uint16_t>(); left > 0; --left) {
    const uint64_t hash = in.Word();
    const uint64_t key_size = key_size_ == KeySize::kStored ? in.Word() : kWord;
    const uint64_t data_size = in.Word();
    const Entry entry = {hash, in.Take(key_size), in.Take(data_size)};
    if (!in.ok() || !visit(entry)) return false;
  }
  return in.ok();
}

bool HashTable::ForEach(Visitor visit) const {
  Cursor in = entries_;
  size_t seen = 0;
  const auto count_and_visit = [&](const Entry& entry) { return ++seen <= size_ && visit(entry); };
  while (seen < size_) {
    if (!VisitBucket(in, count_and_visit)) return false;
  }
  return in.rest().size() < kWord;  // Only padding is left.
}

bool HashTable::ForEachWithHash(uint64_t hash, Visitor visit) const {
  const size_t bucket = hash & (directory_.size() / kWord - 1);
  const uint64_t offset = Cursor(directory_).At(bucket * kWord).Word();
  if (offset == 0) return true;
  Cursor in = entries_.At(offset);
  return VisitBucket(in, [&](const Entry& entry) { return entry.hash != hash || visit(entry); });
}

uint64_t WriteHashTable(const std::vector<uint64_t>& hashes, Output& out,
                        absl::FunctionRef<void(size_t)> write_entry,
                        absl::FunctionRef<void(llvm::ArrayRef<size_t>)> prefetch) {
  constexpr size_t kTogether = 32;
  std::vector<uint64_t> directory(llvm::NextPowerOf2(hashes.size() * 4 / 3));
  const size_t mask = directory.size() - 1;
  std::vector<size_t> ends(directory.size());  // Of each bucket in `order`, once that is filled.
  for (const uint64_t hash : hashes) ++ends[hash & mask];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
  std::vector<size_t> order(hashes.size());
  for (size_t i = 0; i < hashes.size(); ++i) order[ends[hashes[i] & mask]++] = i;

  for (size_t bucket = 0, next = 0; next < order.size();) {
    while (ends[bucket] == next) ++bucket;
    const size_t end = std::min(ends[bucket], next + std::numeric_limits<uint16_t>::max());
    directory[bucket] = out.position();
    out.Write<uint16_t>(end - next);
    for (; next < end; ++next) {
      if (next % kTogether == 0)
        prefetch(llvm::ArrayRef(order).drop_front(next).take_front(kTogether));
      out.Word(hashes[order[next]]);
      write_entry(order[next]);
    }
  }

  out.Pad(out.position());
  const uint64_t directory_offset = out.position();
  out.Word(directory.size());
  out.Word(hashes.size());
  for (const uint64_t offset : directory) out.Word(offset);
  return directory_offset;
}

}  // namespace cxxremap::instr
