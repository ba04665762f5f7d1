# shellcheck shell=bash
# What tools/install installs, used from outside the checkout after it has been moved.

readonly OLD=_ZN3geo4pickEl       # geo::pick(long)
readonly NEW=_ZN6shapes2v24pickEl # shapes::v2::pick(long)

set_up_once() {
  mkdir ../first
  tar -x -f "$ROOT/package/cxxremap.tar" -C ../first
  mv ../first ../moved
  ln -s ../moved prefix
  cp "$ROOT"/testdata/shapes/{shapes.cpp,rules.txt,*.order,new.syms,*.plain.txt} "$ROOT/examples/c/match_in_c.c" .
}

test_the_command_needs_nothing_of_the_checkout() {
  env -i prefix/bin/cxxremap convert old.order -r rules.txt --to new.syms -o out
  cmp new.order out
  readelf -d prefix/bin/cxxremap prefix/lib/*.so prefix/lib/cxxremap/*.so >dynamic
  expect_lacks dynamic LLVM
  readelf -d prefix/bin/cxxremap | grep NEEDED >needed
  expect_lines <(matching -vE '\[(ld-linux.*|lib(c|m|gcc_s|stdc\+\+|z|zstd))\.so' needed)
}

test_the_installed_flags_load_the_installed_plugin() {
  local compile=("$CLANGXX" -O2 -g -S -emit-llvm -DNS=shapes::v2 shapes.cpp)
  prefix/bin/cxxremap flags old.plain.txt -r rules.txt --compiler "$CLANGXX" >flags.rsp
  expect_contains flags.rsp /moved/lib/cxxremap/
  "${compile[@]}" @flags.rsp -o remapped.ll
  "${compile[@]}" -fprofile-sample-use=new.plain.txt -o fresh.ll
  expect_same <(grep function_entry_count fresh.ll) <(grep function_entry_count remapped.ll)
}

test_c_links_through_pkg_config() {
  export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
  expect_eq "cxxremap $(pkg-config --modversion cxxremap)" "$(cxxremap --version | cut -d ' ' -f 1,2)"
  local flags
  read -ra flags < <(pkg-config --cflags --libs cxxremap)
  cc -std=c99 -pedantic -Wall -Werror match_in_c.c "${flags[@]}" -o shared
  expect_eq "$(LD_LIBRARY_PATH=prefix/lib ./shared rules.txt $OLD main $NEW)" $NEW

  read -ra flags < <(pkg-config --static --cflags --libs cxxremap)
  cc match_in_c.c "${flags[@]/#-lcxxremap/-l:libcxxremap.a}" -o static
  expect_eq "$(./static rules.txt $OLD main $NEW)" $NEW
}

test_the_shared_library_exports_the_public_api_alone() {
  nm -DC --defined-only --extern-only -j prefix/lib/libcxxremap.so | sed 's/[[(].*//' | sort -u >exported
  expect_contains exported cxxremap::Index::Find
  expect_lines <(matching -vE '^cxxremap(_[a-z_]+|(::[A-Za-z_~=]+){1,2})$' exported)
  cat prefix/include/cxxremap/*.h >headers
  expect_lines <(grep -oE '[A-Za-z_]+' exported | sort -u | matching -vxFf <(grep -oE '\w+' headers))
  expect_lines <(grep -oE 'cxxremap_[a-z_]+\(' headers | tr -d '(' | matching -vxFf exported)
}

test_the_shared_library_lives_beside_another_llvm() {
  cat >llvm.c <<'END'
void* LLVMContextCreate(void);
void LLVMParseCommandLineOptions(int, const char* const*, const char*);
void* context;
__attribute__((constructor)) static void UseLlvm(void) {
  const char* argv[] = {"host"};
  LLVMParseCommandLineOptions(1, argv, "");
  context = LLVMContextCreate();
}
END
  local version
  for version in 19 22; do
    cc llvm.c match_in_c.c -Iprefix/include -Lprefix/lib -lcxxremap -lLLVM-$version -o host
    expect_eq "$(LD_LIBRARY_PATH=prefix/lib ./host rules.txt $OLD $NEW)" $NEW
  done
}

# configure LANGUAGE LINE...: a CMake project in a folder with a blank in its name.
configure() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' "project(consumer $1)" \
    'find_package(cxxremap 0.1 REQUIRED)' "${@:2}" >CMakeLists.txt
  CC=$CLANG CXX=$CLANGXX cmake -G "${GENERATOR:-Ninja}" -B 'the build' -DCMAKE_PREFIX_PATH="$PWD/prefix" .
}

test_cxx_links_through_cmake() {
  cat >main.cc <<'END'
#include <cstdio>
#include "cxxremap/sample_reader.h"
int main(int, char** argv) {
  const auto rules = cxxremap::Rules::Load({"rules.txt"});
  const auto reader = cxxremap::SampleReader::Open("old.plain.txt", rules.value(), {argv[1]});
  std::printf("%d\n", static_cast<int>(reader->Find(argv[1]).records.at(0).head_samples));
}
END
  configure CXX 'add_library(main OBJECT main.cc)' 'target_link_libraries(main PRIVATE cxxremap::cxxremap)' \
    'add_executable(shared $<TARGET_OBJECTS:main>)' 'target_link_libraries(shared cxxremap::cxxremap)' \
    'add_executable(static $<TARGET_OBJECTS:main>)' 'target_link_libraries(static cxxremap::static)'
  ninja -C 'the build'
  local wrap=_ZN6shapes2v2L4wrapElRKNS0_5PointE # static shapes::v2::wrap(long, const Point&)
  expect_eq "$('the build/shared' $wrap) $('the build/static' $wrap)" '1623 1623'
}

test_cmake_rebuilds_when_the_rules_or_the_profile_change_and_only_then() {
  "$CLANGXX" -O2 -fprofile-generate -DNS=geo shapes.cpp -o old
  LLVM_PROFILE_FILE=old.profraw ./old
  configure CXX 'add_compile_options(-O2 -DNS=shapes::v2 -Rpass=pgo-icall-prom)' \
    'add_library(plain STATIC shapes.cpp)' 'add_executable(shapes shapes.cpp)' \
    'cxxremap_use_profile(shapes PROFILES old.profraw RULES rules.txt TO plain)'
  run 0 ninja -C 'the build'
  expect_contains stdout 'Promote indirect call to _ZNK6shapes2v26Circle5reach'
  run 0 ninja -C 'the build'
  expect_contains stdout 'no work to do'

  touch old.profraw
  run 0 ninja -C 'the build'
  expect_lacks stdout 'Building CXX'
  "$PROFDATA" merge old.profraw old.profraw -o twice
  mv twice old.profraw
  run 0 ninja -C 'the build'
  expect_contains stdout 'Building CXX object CMakeFiles/shapes.dir'
  echo '# No rules.' >rules.txt
  run 0 ninja -C 'the build'
  expect_contains stdout 'Building CXX object CMakeFiles/shapes.dir'
  expect_lacks stdout 'Promote indirect call'
  expect_lacks stdout plain.dir
}

test_cmake_outlines_a_target_and_builds_it_with_estimates() {
  cp "$ROOT/testdata/meter/meter.cc" .
  "$CLANGXX" -O2 -fprofile-generate "$PWD/meter.cc" -o old
  LLVM_PROFILE_FILE=old.profraw ./old
  local project=('add_compile_options(-O2 -Rpass=pgo-icall-prom -Werror)' 'add_executable(meter meter.cc)'
    'cxxremap_outline(now TARGETS meter)')
  configure CXX "${project[@]}"
  ninja -C 'the build' now
  cp 'the build/now.outline' old.outline

  configure CXX 'add_compile_definitions(EDITED)' "${project[@]}" \
    'cxxremap_use_profile(meter PROFILES old.profraw FROM old.outline TO now)'
  run 0 ninja -C 'the build'
  expect_contains stdout 'Promote indirect call to _ZNK5Miles5ScaleEl' # Miles::Scale(long) const
  run 0 ninja -C 'the build'
  expect_contains stdout '0 compiled, 1 up to date'
  expect_lacks stdout 'Building CXX'
}

test_cmake_records_and_optimises_a_whole_project_with_one_call() {
  mkdir core fetched
  cp "$ROOT/testdata/meter/meter.cc" core
  lines core/CMakeLists.txt 'add_library(core STATIC meter.cc)'
  lines fetched/CMakeLists.txt 'add_library(fetched SHARED fetched.c)'
  lines fetched/fetched.c 'int Fetched(void) { return 0; }'
  lines app.cc 'extern "C" int Fetched();' 'int fetched = Fetched();'
  local project=('add_compile_options(-Werror -Rpass=pgo-icall-prom)' 'add_subdirectory(core)'
    'include(FetchContent)' "FetchContent_Declare(fetched SOURCE_DIR \"$PWD/fetched\")"
    'FetchContent_MakeAvailable(fetched)' 'add_executable(app app.cc)'
    'target_link_libraries(app core fetched)')
  GENERATOR='Ninja Multi-Config' configure 'C CXX' 'cxxremap_record()' "${project[@]}"
  cmake --build 'the build' --config Release
  LLVM_PROFILE_FILE=app.profraw 'the build/Release/app'
  "$PROFDATA" merge app.profraw -o app.profdata
  cxxremap outline 'the build/Release/app' 'the build/_deps/fetched-build/Release/libfetched.so' -o app.outline
  cxxremap symbols app.outline | expect_contains - Fetched

  rm -r 'the build'
  export CMAKE_BUILD_TYPE=Release
  GENERATOR='Unix Makefiles' configure 'C CXX' 'add_compile_definitions(EDITED)' "${project[@]}" \
    'cxxremap_optimize(PROFILE app.profdata FROM app.outline)'
  run 0 cmake --build 'the build'
  expect_contains stderr 'Promote indirect call to _ZNK5Miles5ScaleEl' # Miles::Scale(long) const
  echo '// A comment.' >>app.cc
  touch app.outline
  run 0 cmake --build 'the build'
  expect_eq "$(grep -c Building stdout)" 1
  "$PROFDATA" merge app.profraw app.profraw -o app.profdata
  run 0 cmake --build 'the build'
  expect_eq "$(grep -c Building stdout)" 3
}

test_cmake_names_what_one_call_cannot_reach() {
  touch a.c b.cc
  CLANG=gcc run 0 configure 'C CXX' 'cxxremap_record()' 'add_library(mixed a.c b.cc)' 'add_library(pure b.cc)' \
    'include(ExternalProject)' 'ExternalProject_Add(apart SOURCE_DIR . DOWNLOAD_COMMAND "")'
  expect_contains stderr "mixed's C sources"
  expect_contains stderr 'apart, an ExternalProject'
  expect_lacks stderr pure
}

test_cmake_outlines_generated_sources_of_any_folder_for_one_configuration() {
  mkdir core
  lines main.cc 'int Table();' 'int main() { return Table(); }'
  lines core/table.in 'int Table() { return 0; }'
  lines core/CMakeLists.txt 'configure_file(table.in . COPYONLY)' 'add_library(core STATIC table.cc)' \
    'add_custom_command(OUTPUT table.cc COMMAND cp table.in table.cc)'
  { echo :ir && record main 1 1; } >old.proftext
  local project=('add_subdirectory(core)' 'add_executable(app main.cc)' 'target_link_libraries(app core)'
    'add_dependencies(app core)' 'cxxremap_outline(now TARGETS app core)'
    'cxxremap_use_profile(app PROFILES old.proftext TO now)')
  GENERATOR='Unix Makefiles' run 0 configure CXX "${project[@]}"
  expect_contains stderr 'core is outlined, and linked into app'
  run 0 cmake --build 'the build' --target now
  expect_contains stderr 'sources: 2 compiled'

  rm -r 'the build'
  # app waits for early, which waits for the outline of app.
  GENERATOR='Ninja Multi-Config' run 0 configure CXX "${project[@]}" 'add_library(early main.cc)' \
    'add_dependencies(app early)' 'cxxremap_use_profile(early PROFILES old.proftext TO now)'
  run 0 cmake --build 'the build' --config Release
  expect_contains stdout 'sources: 2 compiled'
}

test_another_abseil_is_refused_but_the_c_api_needs_none() {
  mkdir -p other/absl/base
  sed -E 's/(define ABSL_OPTION_INLINE_NAMESPACE_NAME) .*/\1 lts_20990101/' \
    "$(pkg-config --variable=includedir absl_base)/absl/base/options.h" >other/absl/base/options.h
  local header
  grep -l '#include "absl/' prefix/include/cxxremap/*.h >headers
  while read -r header; do
    run 1 "$CLANGXX" -std=c++17 -fsyntax-only -Iother -Iprefix/include -xc++ "$header"
    expect_contains stderr 'this cxxremap was built with Abseil'
  done <headers
  "$CLANGXX" -std=c++17 -fsyntax-only -Iother -Iprefix/include -include absl/base/config.h -xc++ prefix/include/cxxremap/c.h
}

test_cmake_gives_the_link_its_own_profile_or_else_a_librarys() {
  "$CLANGXX" -O2 -fprofile-generate -DNS=geo shapes.cpp -o old
  LLVM_PROFILE_FILE=old.profraw ./old
  touch empty.cc
  configure CXX 'add_compile_options(-O2 -g -flto=thin -DNS=shapes::v2)' \
    'add_link_options(-flto=thin -fuse-ld=lld-19 -Werror)' 'add_library(shapes STATIC shapes.cpp)' \
    'cxxremap_use_profile(shapes PROFILES old.profraw RULES rules.txt)' \
    'add_executable(plain empty.cc)' 'target_link_libraries(plain shapes)' \
    'add_executable(own empty.cc)' 'target_link_libraries(own shapes)' \
    'cxxremap_use_profile(own SAMPLE PROFILES old.plain.txt RULES rules.txt)'
  run 0 ninja -v -C 'the build'
  expect_matches stdout '-fprofile-use=[^=]*/shapes.remapped.prof.* -o plain '
  grep -e '-o own ' stdout >own.txt
  expect_matches own.txt '-fprofile-sample-use=[^=]*/own.remapped.prof'
  expect_lacks own.txt shapes.remapped.prof
}

test_cmake_applies_a_sample_profile() {
  configure CXX 'add_compile_options(-O2 -g -DNS=shapes::v2 -Rpass-analysis=sample-profile)' \
    'add_library(shapes STATIC shapes.cpp)' \
    'cxxremap_use_profile(shapes SAMPLE PROFILES old.plain.txt RULES rules.txt)'
  run 0 ninja -C 'the build'
  expect_contains stdout 'Applied 1575 samples from profile'
}

test_the_man_page_has_every_option() {
  MANWIDTH=200 man --warnings -l prefix/share/man/man1/cxxremap.1 >page 2>warnings
  expect_lines warnings
  local command option
  for command in match convert check symbols; do
    expect_contains page "cxxremap $command "
    for option in $(cxxremap $command --help | grep -oE ' (--[a-z-]{5,}|-W[a-z]+)'); do
      expect_matches page "^ +(-., )?$option( |$)"
    done
  done
}

# complete_words WORD...: prints the completions of the last word.
complete_words() {
  # shellcheck source=/dev/null
  source prefix/share/bash-completion/completions/cxxremap
  # shellcheck disable=SC2034  # The function reads them.
  COMP_WORDS=(cxxremap "$@") COMP_CWORD=$#
  _cxxremap || true
  echo "${COMPREPLY[*]}"
}

test_completion_offers_commands_options_and_formats() {
  expect_eq "$(complete_words co)" convert
  expect_eq "$(complete_words convert --f)" '--from --format'
  expect_eq "$(complete_words convert --format e)" extbinary
  expect_eq "$(complete_words convert old.)" '' # The shell then completes a file.
}
