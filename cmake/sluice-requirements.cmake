# sluice::requirements: what code that includes Sluice must be compiled and linked with. The right
# answer depends on the consumer's CMake, toolkit and CCCL, so this file is installed, and run
# again there.

add_library(sluice::requirements INTERFACE IMPORTED)
target_compile_features(sluice::requirements INTERFACE cxx_std_20)
# Not CCCL::CCCL, which would fix Thrust's host and device systems for the whole project.
target_link_libraries(sluice::requirements INTERFACE Thrust::Thrust)

if(SLUICE_BACKEND STREQUAL "host")
  target_compile_definitions(sluice::requirements
                             INTERFACE SLUICE_BACKEND_HOST THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
  target_link_libraries(sluice::requirements INTERFACE OpenMP::OpenMP_CXX)
  # Where it sees the toolkit's headers, CCCL 3.2 leaves a call of the runtime in unoptimised code.
  if(TARGET CUDA::cudart_static AND THRUST_VERSION VERSION_GREATER_EQUAL 3.1)
    target_link_libraries(sluice::requirements INTERFACE CUDA::cudart_static)
  endif()
  return()
endif()

# Where the user names no architecture, CMake caches nvcc's default, under this help string. CUDA 12's
# is too old for Sluice, so CUDA 13's takes its place.
block()
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  if(help STREQUAL "CUDA architectures" AND "$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL "52"
     AND NOT DEFINED ENV{CUDAARCHS})
    message(STATUS "Sluice: CMAKE_CUDA_ARCHITECTURES is now 75, in place of nvcc's default of 52")
    set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY VALUE 75)
  endif()
endblock()

# The second lets kernels assign and compare a std::pair.
target_compile_options(
  sluice::requirements
  INTERFACE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda;--expt-relaxed-constexpr>")
if("cuda_std_20" IN_LIST CMAKE_CUDA_COMPILE_FEATURES)
  target_compile_features(sluice::requirements INTERFACE cuda_std_20)
else()
  # CMake learned C++20 for nvcc in 3.25.2.
  target_compile_options(sluice::requirements INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
endif()

# lib/ must share one CUDA runtime with the target that links it, so that target chooses.
block()
  set(runtime "$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>")
  target_link_libraries(
    sluice::requirements
    INTERFACE CUDA::toolkit
              $<$<STREQUAL:${runtime},SHARED>:CUDA::cudart>
              $<$<OR:$<STREQUAL:${runtime},STATIC>,$<STREQUAL:${runtime},>>:CUDA::cudart_static>)
endblock()
