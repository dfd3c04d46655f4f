add_library(fuzz_parsers OBJECT parsers.cpp)
target_link_libraries(fuzz_parsers PUBLIC factome::io)
if(NOT FACTOME_FUZZ)
  set_target_properties(fuzz_parsers PROPERTIES EXCLUDE_FROM_ALL ON)  # The linter still sees it.
  return()
endif()

file(GLOB parsers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(parser ${parsers})
  factome_add_program(fuzz_${parser} $<TARGET_OBJECTS:fuzz_parsers>)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
