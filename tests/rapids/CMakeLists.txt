# Against the real RMM, and the CCCL that it brings. `tests/rapids/run` fetches them.
if(NOT SLUICE_RMM_PREFIX)
  return()
endif()

find_library(rmm_library rmm PATHS ${SLUICE_RMM_PREFIX}/librmm/lib64 NO_DEFAULT_PATH REQUIRED)
find_library(logger_library rapids_logger PATHS ${SLUICE_RMM_PREFIX}/rapids_logger/lib64
             NO_DEFAULT_PATH REQUIRED)

sluice_add_test_folder(rapids)
target_include_directories(rapids_tests SYSTEM PRIVATE ${SLUICE_RMM_PREFIX}/librmm/include
                                                       ${SLUICE_RMM_PREFIX}/rapids_logger/include)
target_link_libraries(rapids_tests PRIVATE ${rmm_library} ${logger_library})
# An RPATH also serves librmm's own search for the logger, which a RUNPATH would not.
target_link_options(rapids_tests PRIVATE LINKER:--disable-new-dtags)
