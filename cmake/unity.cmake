# Unity groups: parsing CUB takes most of a compile, so several files share one translation unit.
# CMake's own UNITY_BUILD covers CUDA only from 3.31.

# sluice_unity_groups(<result> <name> SOURCES <file>... [PROGRAMS])
# Writes groups of even size, and sets `result` to their paths. With PROGRAMS each file goes in a
# namespace of its own, where its main() is an ordinary function.
function(sluice_unity_groups result name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "PROGRAMS" "" "SOURCES")
  list(LENGTH arg_SOURCES file_count)
  math(EXPR group_count "(${file_count} + ${SLUICE_UNITY_SIZE} - 1) / ${SLUICE_UNITY_SIZE}")
  set(extension cpp)
  if(SLUICE_BACKEND STREQUAL "cuda")
    set(extension cu)
  endif()

  set(position 0)
  set(groups "")
  foreach(source IN LISTS arg_SOURCES)
    math(EXPR group "${position} * ${group_count} / ${file_count}")
    math(EXPR position "${position} + 1")
    if(NOT group IN_LIST groups)
      list(APPEND groups ${group})
      set(text_${group} "")
    endif()
    set(text "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    if(arg_PROGRAMS)
      sluice_read_includes(includes ${source})
      set(includes "// NOLINTBEGIN(readability-duplicate-include)\n${includes}\n")
      string(APPEND includes "// NOLINTEND(readability-duplicate-include)")
      set(text "${includes}\nnamespace program_${position} {\n${text}}\n")
    endif()
    string(APPEND text_${group} "${text}")
  endforeach()

  set(paths "")
  foreach(group IN LISTS groups)
    set(path ${PROJECT_BINARY_DIR}/unity/${name}_${group}.${extension})
    set(text "${text_${group}}")
    file(CONFIGURE OUTPUT ${path} CONTENT "@text@" @ONLY)
    list(APPEND paths ${path})
  endforeach()
  set(${result} ${paths} PARENT_SCOPE)
endfunction()

# A file's #include lines, with the conditions and one-line macros around them. Repeated ahead of
# a namespace, they keep the headers out of it.
function(sluice_read_includes result source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} lines REGEX "^#(include|if|elif|else|endif|undef|define .*[^\\\\]$)")
  list(JOIN lines "\n" lines)
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()
