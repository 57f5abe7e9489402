# The manual's samples are too few to be worth a translation unit of their own.
file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/docs/*_test.cu)
sluice_add_test_folder(interop ${samples})
target_link_libraries(interop_tests PRIVATE dlpack::dlpack)

# Only the CUDA back end has NVTX's header in its path. Host pipelines show the ranges well enough.
if(SLUICE_BACKEND STREQUAL "cuda")
  sluice_add_program(nvtx_tests nvtx.cpp)
  target_link_libraries(nvtx_tests PRIVATE test_support)
  sluice_add_test(nvtx unit nvtx_tests --gtest_brief=1
                  --gtest_output=xml:${PROJECT_BINARY_DIR}/results/nvtx.xml)
endif()
