# The relocatable package behind find_package(sluice), and its archive.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sluice)
configure_file(cmake/sluice-config.cmake.in package/sluice-config.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/sluice-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)

install(TARGETS sluice EXPORT sluice-targets)
install(EXPORT sluice-targets NAMESPACE sluice:: DESTINATION ${package_dir})
install(DIRECTORY include/sluice TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sluice)
install(FILES ${PROJECT_BINARY_DIR}/package/sluice-config.cmake
              ${PROJECT_BINARY_DIR}/package/sluice-config-version.cmake
              cmake/sluice-mpi.cmake cmake/sluice-requirements.cmake cmake/sluice-toolkit.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME
      sluice-${PROJECT_VERSION}-${SLUICE_BACKEND}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "${PROJECT_SOURCE_DIR}/build/")
  include(CPack)
endif()
