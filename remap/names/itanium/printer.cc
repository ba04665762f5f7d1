#include "remap/names/itanium/printer.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

#include "llvm/Demangle/ItaniumDemangle.h"
#include "remap/names/itanium/arena.h"

namespace cxxremap {
namespace {

namespace demangle = llvm::itanium_demangle;
using demangle::Node;

constexpr double kMaxBytes = 1 << 20;
constexpr int kMaxHeight = 600;

// LLVM's printer cannot be stopped, so each node is preceded by a bound on what it prints.
struct Cost {
  double bytes = 8;
  double forward_references = 0;  // Each will print as a template argument that comes later.
  size_t pack_size = 1;           // The longest pack in it.
  int height = 1;

  static const Cost& Of(const Node* node) { return reinterpret_cast<const Cost*>(node)[-1]; }

  template <typename Field>
  void Add(const Field& field) {
    if constexpr (std::is_convertible_v<Field, const Node*>) {
      AddChild(field);
    } else if constexpr (std::is_same_v<Field, demangle::NodeArray>) {
      for (const Node* item : field) AddChild(item);
    } else if constexpr (std::is_convertible_v<const Field&, std::string_view>) {
      bytes += static_cast<double>(std::string_view(field).size());
    }
  }

  void AddChild(const Node* node) {
    if (node == nullptr) return;
    const Cost& child = Of(node);
    bytes += child.bytes;
    forward_references += child.forward_references;
    pack_size = std::max(pack_size, child.pack_size);
    height = std::max(height, child.height + 1);
  }
};

template <typename T, typename... Others>
constexpr bool kIsAnyOf = (std::is_same_v<T, Others> || ...);

class CostingAllocator {
 public:
  template <typename T, typename... Fields>
  T* makeNode(Fields&&... fields) {
    Cost* cost = new (arena_.Allocate(sizeof(Cost) + sizeof(T))) Cost;
    (cost->Add(fields), ...);
    if constexpr (kIsAnyOf<T, demangle::ParameterPack>) {
      cost->pack_size = std::max(cost->pack_size, (fields.size() + ...));
    } else if constexpr (kIsAnyOf<T, demangle::ParameterPackExpansion, demangle::FoldExpr,
                                  demangle::SizeofParamPackExpr>) {
      cost->bytes *= static_cast<double>(cost->pack_size);
    } else if constexpr (kIsAnyOf<T, demangle::ForwardTemplateReference>) {
      cost->forward_references = 1;
      ++forward_nodes_;
    }
    return new (cost + 1) T(std::forward<Fields>(fields)...);
  }

  void* allocateNodeArray(size_t size) { return arena_.Allocate(size * sizeof(void*)); }

  // What a forward reference stands for may hold the others, and so on.
  bool Fits(const Node* root) const {
    const Cost& cost = Cost::Of(root);
    return cost.bytes * std::pow(1 + cost.forward_references, forward_nodes_) <= kMaxBytes &&
           cost.height <= kMaxHeight / (1 + forward_nodes_);
  }

 private:
  Arena arena_;
  int forward_nodes_ = 0;
};

}  // namespace

std::optional<std::string> Demangle(std::string_view mangled) {
  demangle::ManglingParser<CostingAllocator> parser(mangled.data(),
                                                    mangled.data() + mangled.size());
  const Node* root = parser.parse();
  if (root == nullptr || !parser.ForwardTemplateRefs.empty() || !parser.ASTAllocator.Fits(root))
    return std::nullopt;
  demangle::OutputBuffer out;
  root->print(out);
  std::string text(out.getBuffer(), out.getCurrentPosition());
  std::free(out.getBuffer());
  return text;
}

}  // namespace cxxremap
