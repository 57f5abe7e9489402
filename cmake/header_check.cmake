# The target `header_check` compiles each public header alone.

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/sluice/*.hpp ${PROJECT_SOURCE_DIR}/include/sluice/interop/*.hpp)
if(NOT TARGET sluice::mpi)
  list(REMOVE_ITEM headers sluice/interop/mpi.hpp)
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
