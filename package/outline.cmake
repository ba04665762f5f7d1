# cxxremap_outline(<name> TARGETS <target>... [OUTPUT <file>] [DEPENDS <file or target>...]
#                  [OPTIONS <word>...])
#
# Adds a target <name> that outlines the sources of these targets, by default into <name>.outline.
# It may be the TO or FROM of cxxremap_use_profile(), even for one of those same targets. It runs
# after their generated sources and add_dependencies(); DEPENDS is for any other generator.
function(cxxremap_outline name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT" "TARGETS;DEPENDS;OPTIONS")
  if(NOT arg_TARGETS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: cxxremap_outline(<name> TARGETS <target>... [OUTPUT <file>])")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${name}.outline")
  endif()
  get_filename_component(outline "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set_target_properties(${arg_TARGETS} PROPERTIES EXPORT_COMPILE_COMMANDS ON)

  set(filters "")
  set(first ${arg_DEPENDS})
  foreach(target IN LISTS arg_TARGETS)
    list(APPEND filters "--only=CMakeFiles/${target}.dir/")
    get_property(generators TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    list(FILTER generators EXCLUDE REGEX "_remapped_profile$")
    list(APPEND first ${generators})
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    foreach(source IN LISTS sources)
      get_property(generated SOURCE "${source}" PROPERTY GENERATED)
      if(generated)
        list(APPEND first "${source}")
      endif()
    endforeach()
  endforeach()

  # It runs in every build, and itself knows which sources have changed.
  add_custom_target(${name}
    COMMAND cxxremap::command outline "${CMAKE_BINARY_DIR}" ${filters} ${arg_OPTIONS} -o "${outline}"
    BYPRODUCTS "${outline}"
    DEPENDS ${first}
    COMMENT "Outlining into ${arg_OUTPUT}"
    VERBATIM)
  set_property(TARGET ${name} PROPERTY CXXREMAP_OUTLINE "${outline}")
endfunction()
