# Compiles SOURCE, and holds the compiler's output to the comments that open the file:
#
#   // error: TEXT       the first line; the compile fails, and its first error contains TEXT
#   // warning: TEXT     or this: the compile succeeds, and its first warning contains TEXT
#   // cuda only         not a mistake on the host back end
#   // standard: 17      instead of 20
#   // max lines: 30     a limit on the whole output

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
endif()

list(REMOVE_ITEM INCLUDES "")
list(REMOVE_ITEM DEFINITIONS "")
list(TRANSFORM INCLUDES PREPEND -I)
list(TRANSFORM DEFINITIONS PREPEND -D)
set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} -std=c++${standard} ${INCLUDES} ${DEFINITIONS} ${SOURCE}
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

if(text MATCHES "\n// max lines: ([0-9]+)")
  set(limit ${CMAKE_MATCH_1})
  string(REGEX REPLACE "[^\n]" "" newlines "${output}")
  string(LENGTH "${newlines}" line_count)
  if(line_count GREATER limit)
    message(FATAL_ERROR "The output has ${line_count} lines; the limit is ${limit}.")
  endif()
endif()
