# Questions about targets that the other files share.

# Calls a function with one argument, once every folder of the project has been read.
function(_cxxremap_call_at_end function argument)
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==] CALL ${function} [==[${argument}]==])")
endfunction()

# Sets `result` to all the targets that these properties lead to from `target`, in any number of steps.
function(_cxxremap_reachable result target)
  set(pending "${target}")
  set(reached "")
  while(NOT pending STREQUAL "")
    list(POP_FRONT pending each)
    foreach(property IN LISTS ARGN)
      get_property(names TARGET "${each}" PROPERTY ${property})
      list(TRANSFORM names REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2")
      foreach(name IN LISTS names)
        if(NOT TARGET "${name}")
          continue()
        endif()
        get_property(name TARGET "${name}" PROPERTY NAME)  # In place of an alias.
        if(NOT name IN_LIST reached)
          list(APPEND reached "${name}")
          list(APPEND pending "${name}")
        endif()
      endforeach()
    endforeach()
  endwhile()
  set(${result} "${reached}" PARENT_SCOPE)
endfunction()

# Sets `result` to what a file's name needs, so that each configuration has a file of its own.
function(_cxxremap_configuration_suffix result)
  get_property(has_several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_several)
    set(${result} ".$<CONFIG>" PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
endfunction()
