// Usage: main SEED LINES.  Filters, parses and rewrites a web server's log, and compiles users'
// searches.
#include <re2/re2.h>
#include <re2/set.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

static uint64_t state, hash;

static int Pick(int n) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 33) % n;
}

static std::string Number(int n) { return std::to_string(Pick(n)); }

static std::string Word() {
  static const char* const parts[] = {"al",  "ber", "cor", "dan", "el", "fin",
                                      "gor", "hal", "is",  "jo",  "ka", "lum"};
  std::string word;
  for (int k = 1 + Pick(3); k--;) word += parts[Pick(12)];
  return word;
}

static void Add(uint64_t n) { hash = hash * 31 + n; }

int main(int, char** argv) {
  state = std::atoi(argv[1]);
  std::vector<std::string> lines(std::atoi(argv[2]));
  for (std::string& line : lines) {
    for (int k = 0; k < 4; ++k) line += Number(256) + (k < 3 ? "." : " - ");
    line += Pick(4) ? "GET " : "POST ";
    for (int k = 1 + Pick(4); k--;) line += "/" + Word();
    if (!Pick(3)) line += "?id=" + Number(100000);
    line += Pick(9) ? " 200 " : " 404 ";
    line += Number(50000) + " \"";
    for (int k = 3 + Pick(12); k--;) line += Word() + (Pick(25) ? " " : "@example.org ");
    line += '"';
  }
  RE2 fields(R"((\d+\.\d+\.\d+\.\d+) - ([A-Z]+) (\S+) (\d+) (\d+) "[^"]*")");
  RE2 mail(R"((\w+)@(\w+)\.(org|com))"), query(R"(\?id=(\d+))"),
      phrase(R"((?i)\b(al|ka)\w*\s+\w*(lum|dan)\b)");
  RE2 pair(R"((.*) (.*dan.*) (.*))");
  RE2::Set routes(RE2::DefaultOptions, RE2::UNANCHORED);
  for (int k = 0; k < 60; ++k) {
    std::string first = Word();
    routes.Add("/" + first + "/[a-z]*" + Word(), nullptr);
  }
  routes.Compile();
  std::vector<int> found;
  for (size_t i = 0; i < lines.size(); ++i) {
    std::string line = lines[i], address, verb, path;
    int status = 0, size = 0, id = 0;
    Add(RE2::FullMatch(line, fields, &address, &verb, &path, &status, &size));
    Add(status + size + path.size());
    if (RE2::PartialMatch(line, query, &id)) Add(id);
    Add(RE2::PartialMatch(line, phrase));
    if (routes.Match(line, &found)) Add(found.size());
    Add(RE2::GlobalReplace(&line, mail, R"(<\2:\1>)"));
    if (i % 8 == 0 && RE2::FullMatch(line, pair, &address, &verb, &path)) Add(verb.size());
    if (i % 16 == 0) {
      std::string pattern = "(?i)(" + Word();
      pattern += "|" + Word();
      pattern += ")[a-z]{0," + Number(6);
      pattern += R"(}\W+(\d+|)" + Word() + ")";
      RE2 search(pattern);
      for (int k = 0; k < 4; ++k) Add(RE2::PartialMatch(lines[Pick(lines.size())], search, &verb));
    }
  }
  std::printf("%016lx\n", hash);
}
