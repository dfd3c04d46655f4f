# The API reference, in api/html of the build folder.
add_custom_target(api
  COMMAND ${CMAKE_COMMAND} -E env FACTOME_VERSION=${PROJECT_VERSION} FACTOME_API=${PROJECT_BINARY_DIR}/api
          doxygen docs/Doxyfile
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(NOT FACTOME_TESTS OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  return()
endif()

# Every C++ sample in the pages is a whole program. Each is copied to samples/, and compiled.
file(GLOB pages CONFIGURE_DEPENDS *.md ${PROJECT_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page ${pages})
  cmake_path(GET page STEM name)
  file(READ ${page} rest)
  set(number 0)
  while(rest MATCHES "```cpp\n([^`]*)```(.*)")
    set(rest "${CMAKE_MATCH_2}")
    math(EXPR number "${number} + 1")
    list(APPEND samples ${CMAKE_CURRENT_BINARY_DIR}/samples/${name}_${number}.cpp)
    file(CONFIGURE OUTPUT samples/${name}_${number}.cpp CONTENT "${CMAKE_MATCH_1}" @ONLY)
  endwhile()
endforeach()

# In one unit, with each main an inline function of its own, no machine code need be made.
add_library(doc_samples OBJECT ${samples})
target_link_libraries(doc_samples PRIVATE factome::io)
target_compile_options(doc_samples PRIVATE -O0 -Wall -Wextra -Wno-return-type
  $<$<BOOL:${FACTOME_WERROR}>:-Werror>)
set_target_properties(doc_samples PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_UNIQUE_ID SAMPLE
  UNITY_BUILD_CODE_BEFORE_INCLUDE "#define main inline SAMPLE")
