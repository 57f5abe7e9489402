# An outside project. METHOD says how it gets Sluice, and LOCATION from where.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(SLUICE_BACKEND STREQUAL "cuda")
  enable_language(CUDA)
else()
  set_source_files_properties(main.cu PROPERTIES LANGUAGE CXX)
endif()
enable_testing()
add_executable(app main.cu)

if(OWN_CCCL)
  # Forgetting where it came from means that a second search would find another.
  find_package(CCCL REQUIRED CONFIG PATHS ${OWN_CCCL} NO_DEFAULT_PATH)
  unset(CCCL_DIR CACHE)
  target_compile_definitions(app PRIVATE EXPECTED_CCCL_MINOR=${CCCL_VERSION_MINOR})
endif()

if(METHOD STREQUAL "add_subdirectory")
  add_subdirectory(${LOCATION} sluice)
elseif(METHOD STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(sluice GIT_REPOSITORY ${LOCATION} GIT_TAG main)
  FetchContent_MakeAvailable(sluice)
else()
  find_package(sluice 0.1 REQUIRED PATHS ${LOCATION} NO_DEFAULT_PATH)
endif()

target_link_libraries(app PRIVATE sluice::sluice)
