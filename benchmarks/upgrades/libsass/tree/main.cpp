// Usage: main ROUNDS FILE...  Compiles style sheets, and prints a hash of the CSS.
#include <sass.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
  for (int round = 0; round < std::atoi(argv[1]); ++round) {
    for (int i = 2; i < argc; ++i) {
      Sass_File_Context* file = sass_make_file_context(argv[i]);
      Sass_Context* context = sass_file_context_get_context(file);
      sass_option_set_output_style(sass_context_get_options(context),
                                   round % 2 ? SASS_STYLE_COMPRESSED : SASS_STYLE_EXPANDED);
      if (sass_compile_file_context(file) != 0) {
        std::fputs(sass_context_get_error_message(context), stderr);
        return 1;
      }
      uint64_t hash = 0, size = 0;
      for (const char* c = sass_context_get_output_string(context); *c; ++c, ++size)
        hash = hash * 31 + *c;
      std::printf("%lu %016lx\n", size, hash);
      sass_delete_file_context(file);
    }
  }
}
