# cxxremap_use_profile(<target> PROFILES <file>... [RULES <file>...] [SAMPLE]
#                      [TO <file or target>...] [FROM <file or target>...] [OPTIONS <word>...])
#
# Converts the profiles during the build, and has clang compile and link the target with the result.
# Changing any of the inputs converts and compiles again. SAMPLE says that they are sample
# profiles, and OPTIONS go to `cxxremap convert`.
function(cxxremap_use_profile target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SAMPLE" "" "PROFILES;RULES;TO;FROM;OPTIONS")
  if(NOT arg_PROFILES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: cxxremap_use_profile(<target> PROFILES <file>... [RULES <file>...])")
  endif()
  if(target IN_LIST arg_TO)
    message(FATAL_ERROR "TO cannot be ${target}, which is built from the converted profile; "
      "leave it out, or name its cxxremap_outline() or another target with the same sources")
  endif()
  if(NOT "${CMAKE_CXX_COMPILER_ID} ${CMAKE_C_COMPILER_ID}" MATCHES "Clang")
    message(FATAL_ERROR "cxxremap_use_profile needs clang; set CMAKE_CXX_COMPILER")
  endif()

  set(option_PROFILES "")
  set(option_RULES --remapping-file=)
  set(option_TO --to=)
  set(option_FROM --from=)
  set(arguments "")
  set(inputs "")
  set(outlines "")
  foreach(kind PROFILES RULES TO FROM)
    foreach(input IN LISTS arg_${kind})
      set(outline "")
      if(TARGET "${input}")
        get_property(outline TARGET "${input}" PROPERTY CXXREMAP_OUTLINE)
      endif()
      if(outline)
        list(APPEND arguments "${option_${kind}}${outline}")
        list(APPEND inputs "${outline}")
        list(APPEND outlines "${input}")
      elseif(TARGET "${input}")
        list(APPEND arguments "${option_${kind}}$<TARGET_FILE:${input}>")
      else()
        get_filename_component(input "${input}" ABSOLUTE)
        list(APPEND arguments "${option_${kind}}${input}")
      endif()
      list(APPEND inputs "${input}")
    endforeach()
  endforeach()

  _cxxremap_configuration_suffix(suffix)
  set(profile "${CMAKE_CURRENT_BINARY_DIR}/${target}${suffix}.remapped.prof")
  if(arg_SAMPLE)
    set(use "-fprofile-sample-use=${profile}")
  else()
    set(use "-fprofile-use=${profile}")
    list(APPEND arguments --format=indexed)
  endif()

  add_custom_command(OUTPUT "${profile}"
    COMMAND cxxremap::command convert ${arguments} ${arg_OPTIONS} -o "${profile}"
    DEPENDS ${inputs} "$<TARGET_FILE:cxxremap::command>"
    COMMENT "Remapping the profile of ${target}"
    VERBATIM)
  add_custom_target(${target}_remapped_profile DEPENDS "${profile}")
  add_dependencies(${target} ${target}_remapped_profile)
  if(outlines)
    add_dependencies(${target}_remapped_profile ${outlines})
    _cxxremap_call_at_end(_cxxremap_warn_of_libraries_left_out ${target})
  endif()

  # clang does not list a profile among the files that an object depends on, unless it is told to.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${use}>"
    "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-Xclang \"-fdepfile-entry=${profile}\">")

  # Link-time optimisation reads the profile again, for context-sensitive counts and for samples. A
  # library that is not linked itself hands it on to those that have no profile of their own.
  set(link_option "$<$<LINK_LANGUAGE:C,CXX>:${use}>")
  set_property(TARGET ${target} PROPERTY CXXREMAP_PROFILE "${profile}")
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    target_link_options(${target} INTERFACE
      "$<BUILD_INTERFACE:$<$<NOT:$<BOOL:$<TARGET_PROPERTY:CXXREMAP_PROFILE>>>:${link_option}>>")
  else()
    target_link_options(${target} PRIVATE "${link_option}")
  endif()
endfunction()

# The summary of the conversion counts all that is outlined, and so would hide such a library.
function(_cxxremap_warn_of_libraries_left_out target)
  _cxxremap_reachable(libraries ${target} LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
  get_property(outlines TARGET ${target}_remapped_profile PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  foreach(outline IN LISTS outlines)
    get_property(outlined TARGET ${outline} PROPERTY CXXREMAP_OUTLINED)
    foreach(library IN LISTS outlined)
      get_property(profile TARGET ${library} PROPERTY CXXREMAP_PROFILE)
      if(library IN_LIST libraries AND NOT profile)
        message(WARNING "${library} is outlined, and linked into ${target}, but is compiled without "
          "a profile. Give it a cxxremap_use_profile() too, or use cxxremap_optimize() for the "
          "whole project.")
      endif()
    endforeach()
  endforeach()
endfunction()
