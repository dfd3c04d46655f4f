# The relocatable package: headers, CMake and pkg-config files, and the program.
include(CMakePackageConfigHelpers)
set(cmake_folder ${CMAKE_INSTALL_DATADIR}/cmake/factome)

function(factome_install_target target name requires)
  install(TARGETS ${target} EXPORT ${name}-targets)
  install(EXPORT ${name}-targets NAMESPACE factome:: DESTINATION ${cmake_folder})
  file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/factome.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
endfunction()

factome_install_target(factome factome "eigen3 >= 3.4")
if(TARGET factome_io)
  factome_install_target(factome_io factome-io "factome, zlib")
endif()
if(TARGET factome_program)
  install(TARGETS factome_program)
endif()
install(DIRECTORY include/factome TYPE INCLUDE)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC FILES_MATCHING PATTERN "*.md" PATTERN "*.svg")

write_basic_package_version_file(${PROJECT_BINARY_DIR}/factome-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/factome-config.cmake
  ${PROJECT_BINARY_DIR}/factome-config-version.cmake DESTINATION ${cmake_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME factome-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  if(FACTOME_NATIVE AND TARGET factome_program)
    string(APPEND CPACK_PACKAGE_FILE_NAME -native) # Its program may not run on another processor.
  endif()
  include(CPack)
endif()
