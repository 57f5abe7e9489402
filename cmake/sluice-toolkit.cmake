# Looks for the CUDA toolkit, and lists where CCCL may be in sluice_cccl_paths. The host back end
# needs no toolkit, but takes CCCL from one. Installed with the package.

if(SLUICE_BACKEND STREQUAL "cuda")
  # FindCUDAToolkit follows the chosen compiler only once the language is enabled.
  if(IS_ABSOLUTE "${CMAKE_CUDA_COMPILER}" AND NOT CUDAToolkit_ROOT)
    cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH CUDAToolkit_ROOT)
    cmake_path(GET CUDAToolkit_ROOT PARENT_PATH CUDAToolkit_ROOT)
  endif()
  find_package(CUDAToolkit REQUIRED)
  if(CUDAToolkit_VERSION VERSION_LESS 12.9)
    message(FATAL_ERROR "Sluice needs nvcc 12.9 or later, and this is ${CUDAToolkit_VERSION}; name a "
                        "newer one in CMAKE_CUDA_COMPILER, or pass -DSLUICE_BACKEND=host.")
  endif()
else()
  find_package(CUDAToolkit QUIET)
endif()

set(sluice_cccl_paths $ENV{CONDA_PREFIX})
if(CUDAToolkit_FOUND)
  list(APPEND sluice_cccl_paths "${CUDAToolkit_LIBRARY_DIR}/cmake" "${CUDAToolkit_TARGET_DIR}")
endif()
