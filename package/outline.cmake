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
  _cxxremap_configuration_suffix(suffix)
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${name}${suffix}.outline")
  endif()
  get_filename_component(outline "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set_target_properties(${arg_TARGETS} PROPERTIES EXPORT_COMPILE_COMMANDS ON)

  set(filters "")
  set(first ${arg_DEPENDS})
  set(steps "")
  set(waiting "")
  foreach(target IN LISTS arg_TARGETS)
    # A configuration's objects are in a folder of their own, if there are several.
    string(REPLACE "." "/" configuration "${suffix}")
    list(APPEND filters "--only=CMakeFiles/${target}.dir${configuration}/")

    # An imported target may be unknown outside this folder, and so cannot wait for the end.
    get_property(generators TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    foreach(generator IN LISTS generators)
      if(TARGET "${generator}")
        get_property(is_imported TARGET "${generator}" PROPERTY IMPORTED)
        if(is_imported)
          list(APPEND first "${generator}")
        endif()
      endif()
    endforeach()

    _cxxremap_generated_sources(generated ${target})
    get_property(folder TARGET ${target} PROPERTY BINARY_DIR)
    if(CMAKE_GENERATOR MATCHES "Ninja" OR folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
      list(APPEND first ${generated})
    elseif(generated AND NOT target IN_LIST arg_DEPENDS)
      # For Make, the rule for a file of another folder is only in the makefile of the target that
      # uses it. That target then waits, so that the rule does not run twice at once.
      string(REPLACE "${CMAKE_BINARY_DIR}/" "" generated "${generated}")
      list(APPEND steps COMMAND "${CMAKE_MAKE_PROGRAM}" -s -C "${CMAKE_BINARY_DIR}"
        -f "${folder}/CMakeFiles/${target}.dir/build.make" ${generated})
      list(APPEND waiting ${target})
    endif()
  endforeach()

  # It runs in every build, and itself knows which sources have changed.
  add_custom_target(${name}
    ${steps}
    COMMAND cxxremap::command outline "${CMAKE_BINARY_DIR}" ${filters} ${arg_OPTIONS} -o "${outline}"
    BYPRODUCTS "${outline}"
    DEPENDS ${first}
    COMMENT "Outlining for ${name}"
    VERBATIM)
  set_property(TARGET ${name} PROPERTY CXXREMAP_OUTLINE "${outline}")
  set_property(TARGET ${name} PROPERTY CXXREMAP_OUTLINED ${arg_TARGETS})
  foreach(target IN LISTS waiting)
    add_dependencies(${target} ${name})
  endforeach()
  _cxxremap_call_at_end(_cxxremap_run_after_generators ${name})
endfunction()

# A source's properties, and its path if that is relative, belong to the folder of its target.
function(_cxxremap_generated_sources result target)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_property(source_folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(binary_folder TARGET ${target} PROPERTY BINARY_DIR)
  list(FILTER sources INCLUDE REGEX "^[^<]*\\.[^/<]+$")  # Plain paths with an extension.
  set(found "")
  foreach(source IN LISTS sources)
    # To ask about a path makes CMake take a relative source for that one, so the likeliest is first.
    set(folders "${binary_folder}" "${source_folder}")
    if(EXISTS "${source_folder}/${source}")
      set(folders "${source_folder}")
    endif()
    foreach(folder IN LISTS folders)
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${folder}")
      get_source_file_property(generated "${path}" TARGET_DIRECTORY ${target} GENERATED)
      if(generated)
        list(APPEND found "${path}")
        break()
      endif()
    endforeach()
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Has the outline wait for what its targets name in add_dependencies(). One of those that itself
# waits for the outline would close a cycle, so what that one names takes its place.
function(_cxxremap_run_after_generators outline)
  get_property(pending TARGET ${outline} PROPERTY CXXREMAP_OUTLINED)
  set(seen ${outline} ${pending})
  while(NOT pending STREQUAL "")
    list(POP_FRONT pending target)
    get_property(generators TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    list(FILTER generators EXCLUDE REGEX "_remapped_profile$")
    foreach(generator IN LISTS generators)
      if(NOT TARGET ${generator} OR generator STREQUAL outline)
        continue()
      endif()
      _cxxremap_reachable(needed ${generator}
        MANUALLY_ADDED_DEPENDENCIES LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      if(NOT outline IN_LIST needed)
        add_dependencies(${outline} ${generator})
      elseif(NOT generator IN_LIST seen)
        list(APPEND seen ${generator})
        list(APPEND pending ${generator})
      endif()
    endforeach()
  endwhile()
endfunction()
