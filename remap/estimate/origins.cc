#include "remap/estimate/origins.h"

#include "llvm/ADT/STLExtras.h"
#include "remap/estimate/call_graph.h"
#include "remap/estimate/landmarks.h"

namespace cxxremap::estimate {
namespace {

constexpr size_t kMostOrigins = 8;

bool IsShared(const Frame& frame) { return frame.in_shared_file; }

}  // namespace

Origins::Origins(const Build& build) : build_(build) {
  const CallGraph calls(build);
  for (const uint32_t caller : calls.CallersFirst()) {
    const Function& function = *build.functions[caller];
    calls.ForEachCall(function, [&](const CallGraph::Call& call) {
      const Function* const callee = build.functions[call.callee];
      if (!build.IsForeign(*callee)) return;
      for (const Key place : LastSharedPlaces(function, call.location)) {
        Places& known = of_function_[callee];
        if (known.size() < kMostOrigins && !llvm::is_contained(known, place))
          known.push_back(place);
      }
    });
  }
}

Origins::Places Origins::LastSharedPlaces(const Function& function, Id location) const {
  const Stack stack(build_, location);
  const auto shared = llvm::ArrayRef(stack.frames).drop_until(IsShared).take_while(IsShared);
  if (!shared.empty()) return {shared.back().place};
  const auto found = of_function_.find(&function);
  return found != of_function_.end() ? found->second : Places();
}

Origins::Places Origins::Of(const Function& function, Id location) const {
  if (llvm::all_of(Stack(build_, location).frames, IsShared)) return {};
  return LastSharedPlaces(function, location);
}

}  // namespace cxxremap::estimate
