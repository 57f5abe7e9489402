cmake_minimum_required(VERSION 3.25)
project(
  sluice
  VERSION 0.1.0
  DESCRIPTION "A thin C++20 range layer over CUB and Thrust"
  LANGUAGES CXX)

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/programs.cmake)
include(GNUInstallDirs)

if(SLUICE_BACKEND STREQUAL "cuda" AND SLUICE_BUILD_PROGRAMS)
  sluice_choose_architecture()
  enable_language(CUDA)
endif()

sluice_find_dependencies()
include(cmake/sluice-requirements.cmake)

file(GLOB sluice_sources CONFIGURE_DEPENDS lib/*.cpp)
add_library(sluice STATIC ${sluice_sources})
add_library(sluice::sluice ALIAS sluice)
set_target_properties(sluice PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sluice PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# NVTX loads a profiler with dlopen.
target_link_libraries(sluice PUBLIC sluice::requirements PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

if(PROJECT_IS_TOP_LEVEL)
  sluice_enable_warnings(sluice)
else()
  # As for an installed package, the parent's warning flags stop at our headers.
  set_target_properties(sluice PROPERTIES SYSTEM ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(MPI_CXX_SKIP_MPICXX ON) # MPI's old C++ bindings would only be one more library to load
endif()
set(sluice_mpi_scope GLOBAL)
include(cmake/sluice-mpi.cmake)

if(SLUICE_INSTALL)
  include(cmake/install.cmake)
endif()

if(SLUICE_BUILD_PROGRAMS)
  enable_testing()
  add_subdirectory(examples)
endif()
if(SLUICE_BUILD_BENCH)
  add_subdirectory(tests/bench)
endif()
if(SLUICE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
