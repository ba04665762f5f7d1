#include <cstdio>
#include <string>
#include <vector>
#include "re2/re2.h"
static unsigned seed = 1;
static unsigned rnd() { return (seed = seed * 1103515245 + 12345) >> 16; }
static std::string line() {
  static const char* w[] = {"GET",        "POST",    "/index.html",     "/api/v1/users",
                            "error",      "warn",    "bob@example.com", "10.1.22.3",
                            "2024-03-11", "timeout", "caf\xc3\xa9",     "42"};
  std::string s;
  for (int n = 4 + rnd() % 10; n--;) {
    s += w[rnd() % 12];
    s += ' ';
  }
  return s;
}
int main() {
  const char* pats[] = {"(\\w+)@(\\w+)\\.com",      "(\\d+)\\.(\\d+)\\.\\d+\\.\\d+",
                        "^(GET|POST) (\\S+)",       "(?i)(error|warn).*(timeout)",
                        "(\\d{4})-(\\d\\d)-\\d\\d", "([a-z]*?)(\\p{L}+)\\s"};
  std::vector<std::string> lines;
  std::string all;
  for (int i = 0; i < 600; i++) {
    lines.push_back(line());
    all += lines.back();
  }
  long hits = 0;
  for (int r = 0; r < 4; r++)
    for (const char* p : pats) {
      RE2 re(p);
      re2::StringPiece a, b;
      for (auto& l : lines) {
        if (RE2::PartialMatch(l, re, &a, &b)) hits += a.size() + b.size();
      }
    }
  RE2 big("(.*)(error|warn)(.*)(42)");
  re2::StringPiece a, b;
  hits += RE2::PartialMatch(all, big, &a, &b);
  printf("%ld\n", hits);
}
