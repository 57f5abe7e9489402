# One pipeline in two shared objects that are built for different architectures. Without inlining,
# the dynamic linker gives both the first one's copy of any template whose name they share.
set(CMAKE_CXX_FLAGS_RELEASE -O0)
set(CMAKE_CUDA_FLAGS_RELEASE -O0)

foreach(name IN ITEMS first second)
  add_library(${name}_library SHARED library.cu)
  sluice_configure_target(${name}_library)
  target_compile_definitions(${name}_library PRIVATE LIBRARY_ENTRY=run_${name})
endforeach()
# PTX, which every GPU can run.
set_target_properties(second_library PROPERTIES CUDA_ARCHITECTURES 75-virtual)

foreach(order IN ITEMS "first;second" "second;first")
  list(JOIN order _then_ name)
  list(TRANSFORM order APPEND _library)
  add_executable(${name} main.cpp)
  target_link_libraries(${name} PRIVATE ${order})
  sluice_add_test(two_libraries.${name} program ${name})
endforeach()
