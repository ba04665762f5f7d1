// Usage: main SEED SCREENS.  Builds screens of nested boxes and text, lays them out, edits and
// resizes them.
#include <yoga/Yoga.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

static uint64_t state, hash;

static int Pick(int n) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 33) % n;
}

// A template, since the node became const in a later release.
template <typename Node>
static YGSize MeasureText(Node node, float width, YGMeasureMode mode, float, YGMeasureMode) {
  float length = 7.f * reinterpret_cast<intptr_t>(YGNodeGetContext(node));
  if (mode == YGMeasureModeUndefined || length <= width) return {length, 16};
  return {width, 16 * std::ceil(length / std::fmax(width, 7))};
}

static YGNodeRef Box(YGConfigRef config, int depth, std::vector<YGNodeRef>& texts) {
  YGNodeRef node = YGNodeNewWithConfig(config);
  if (!Pick(2)) YGNodeStyleSetMargin(node, YGEdgeAll, Pick(8));
  if (!Pick(3)) YGNodeStyleSetPadding(node, YGEdgeHorizontal, Pick(12));
  if (!Pick(8)) YGNodeStyleSetBorder(node, YGEdgeBottom, 1);
  if (!Pick(3)) YGNodeStyleSetFlexGrow(node, 1 + Pick(2));
  if (!Pick(3)) YGNodeStyleSetFlexShrink(node, 1);
  if (!Pick(9)) YGNodeStyleSetWidthPercent(node, 30 + Pick(70));
  if (!Pick(9)) YGNodeStyleSetMinHeight(node, 20 + Pick(30));
  if (!Pick(12)) YGNodeStyleSetMaxWidth(node, 100 + Pick(300));
  if (!Pick(25)) {
    YGNodeStyleSetPositionType(node, YGPositionTypeAbsolute);
    YGNodeStyleSetPosition(node, YGEdgeTop, Pick(10));
    YGNodeStyleSetPosition(node, YGEdgeRight, Pick(10));
  }
  if (depth == 0 || (depth < 3 && !Pick(4))) {
    if (Pick(3)) {
      YGNodeSetContext(node, reinterpret_cast<void*>(intptr_t{3} + Pick(60)));
      YGNodeSetMeasureFunc(node, MeasureText);
      texts.push_back(node);
    } else {
      YGNodeStyleSetWidth(node, 16 + Pick(48));
      YGNodeStyleSetHeight(node, 16 + Pick(48));
    }
    return node;
  }
  if (!Pick(2)) YGNodeStyleSetFlexDirection(node, YGFlexDirectionRow);
  if (!Pick(7)) YGNodeStyleSetFlexWrap(node, YGWrapWrap);
  if (!Pick(3)) YGNodeStyleSetAlignItems(node, YGAlignCenter);
  if (!Pick(4))
    YGNodeStyleSetJustifyContent(node, Pick(2) ? YGJustifySpaceBetween : YGJustifyCenter);
  for (int i = 0, n = 2 + Pick(4); i < n; ++i)
    YGNodeInsertChild(node, Box(config, depth - 1, texts), i);
  return node;
}

static void Read(YGNodeRef node) {
  hash = hash * 31 +
         int(YGNodeLayoutGetLeft(node) + YGNodeLayoutGetTop(node) + YGNodeLayoutGetWidth(node));
  for (size_t i = 0; i < YGNodeGetChildCount(node); ++i) Read(YGNodeGetChild(node, i));
}

int main(int, char** argv) {
  state = std::atoi(argv[1]);
  YGConfigRef config = YGConfigNew();
  YGConfigSetPointScaleFactor(config, 2);
  for (int screen = std::atoi(argv[2]); screen--;) {
    std::vector<YGNodeRef> texts;
    YGNodeRef root = Box(config, 5, texts);
    for (int frame = 0; frame < 8; ++frame) {
      YGNodeCalculateLayout(root, 360 + frame / 2 * 90, 800, YGDirectionLTR);
      Read(root);
      for (int k = 0; k < 5; ++k) {
        YGNodeRef text = texts[Pick(texts.size())];
        YGNodeSetContext(text, reinterpret_cast<void*>(intptr_t{3} + Pick(60)));
        YGNodeMarkDirty(text);
      }
    }
    YGNodeFreeRecursive(root);
  }
  YGConfigFree(config);
  std::printf("%016lx\n", hash);
}
