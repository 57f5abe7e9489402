sluice_add_test_folder(property)
# Plain C++, which compiles range-v3 several times faster than nvcc does.
target_sources(property_tests PRIVATE check.cpp model.cpp sample.cpp)
