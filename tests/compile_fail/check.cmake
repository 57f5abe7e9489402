# Compiles SOURCE, and holds the compiler's output to the comments that open the file:
#
#   // error: TEXT       the first line; the compile fails, and its first error contains TEXT
#   // warning: TEXT     or this: the compile succeeds, and its first warning contains TEXT
#   // cuda only         not a mistake on the host back end
#   // needs MPI         left out where there is none
#   // standard: 17      instead of 20
#
# The whole output must be under 30 lines, and hold one error. PRECOMPILED names a header to
# start from. FIRST_ONLY is for clang, which gives each level of a backtrace three lines, and goes on
# into both branches of an `if constexpr` whose condition had the error.

cmake_minimum_required(VERSION 3.25)

file(READ ${SOURCE} text)
if(NOT text MATCHES "^// (error|warning): ([^\n]+)")
  message(FATAL_ERROR "${SOURCE} must begin with '// error: TEXT' or '// warning: TEXT'.")
endif()
set(kind ${CMAKE_MATCH_1})
set(expected "${CMAKE_MATCH_2}")

set(standard 20)
if(text MATCHES "\n// standard: ([0-9]+)")
  set(standard ${CMAKE_MATCH_1})
elseif(PRECOMPILED)
  list(APPEND COMPILE -include ${PRECOMPILED})
endif()

set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} -std=c++${standard} ${SOURCE}
                RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
message("${output}")

if(kind STREQUAL "error" AND status EQUAL 0)
  message(FATAL_ERROR "It compiled, but should have failed with: ${expected}")
elseif(kind STREQUAL "warning" AND NOT status EQUAL 0)
  message(FATAL_ERROR "It failed, but should only have warned: ${expected}")
endif()

string(REGEX MATCH ": (fatal |catastrophic )?${kind}[: ][^\n]*" first "${output}")
string(FIND "${first}" "${expected}" position)
if(position EQUAL -1)
  message(FATAL_ERROR "The first ${kind} does not contain: ${expected}")
endif()

if(FIRST_ONLY)
  return()
endif()

string(REGEX MATCHALL ": (fatal |catastrophic )?error[: ]" errors "${output}")
list(LENGTH errors error_count)
if(error_count GREATER 1)
  message(FATAL_ERROR "There are ${error_count} errors; one mistake should give one.")
endif()

string(REGEX REPLACE "[^\n]" "" newlines "${output}")
string(LENGTH "${newlines}" line_count)
if(line_count GREATER_EQUAL 30)
  message(FATAL_ERROR "The output has ${line_count} lines; it must be under 30.")
endif()
