# The target `header_check` compiles each header alone, on the back end that it belongs to.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/sluice/*)
if(SLUICE_BACKEND STREQUAL "host")
  list(FILTER headers EXCLUDE REGEX "^sluice/cuda/")
else()
  # The host build covers the others, at a fraction of nvcc's time.
  list(FILTER headers INCLUDE REGEX "^sluice/(cuda/|interop/|sluice.hpp)")
endif()

if(NOT TARGET sluice::mpi)
  list(FILTER headers EXCLUDE REGEX "^sluice/interop/mpi")
elseif(SLUICE_BACKEND STREQUAL "cuda")
  list(FILTER headers EXCLUDE REGEX "^sluice/interop/mpi/")
endif()

set(sources "")
foreach(header IN LISTS headers)
  set(source ${PROJECT_BINARY_DIR}/header_check/${header}.cu)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
  list(APPEND sources ${source})
endforeach()

add_library(header_check OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(header_check PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
sluice_configure_target(header_check)
target_link_libraries(header_check PRIVATE range-v3::range-v3 $<TARGET_NAME_IF_EXISTS:sluice::mpi>)
