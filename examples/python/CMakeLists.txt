add_library(recipe_python MODULE above.cu)
sluice_configure_target(recipe_python)
target_link_libraries(recipe_python PRIVATE dlpack::dlpack)
set_target_properties(recipe_python PROPERTIES OUTPUT_NAME above CXX_VISIBILITY_PRESET hidden
                                               CUDA_VISIBILITY_PRESET hidden)

# An interpreter that was built without ASan cannot load a library that has it.
find_program(python python3 NO_CACHE)
if(python AND NOT SLUICE_SANITIZE)
  sluice_add_test(recipe.python recipe ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/main.py
                  $<TARGET_FILE:recipe_python>)
endif()
