find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
factome_add_program(factome_program ${commands})
# Two units compile the argument parser and the readers twice, rather than once for each command.
set_source_files_properties(${commands} PROPERTIES UNITY_GROUP arrays)
set_source_files_properties(cli/dlmm.cpp cli/dosage.cpp cli/efa.cpp cli/main.cpp
  PROPERTIES UNITY_GROUP tumours)
set_target_properties(factome_program PROPERTIES
  OUTPUT_NAME factome UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(factome_program PRIVATE cli)
target_compile_definitions(factome_program PRIVATE FACTOME_VERSION="${PROJECT_VERSION}")
target_link_libraries(factome_program PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

# The reports, in two units: the plotting layer, and all that needs the library's headers. They
# draw little, so they are optimised lightly; linked last, they replace no function of the models.
file(GLOB plotting CONFIGURE_DEPENDS cli/report/plot/*.cpp cli/report/page.cpp)
file(GLOB stories CONFIGURE_DEPENDS cli/report/commands/*.cpp cli/report/report.cpp)
add_library(factome_report STATIC ${plotting} ${stories})
set_source_files_properties(${plotting} PROPERTIES UNITY_GROUP plotting)
set_source_files_properties(${stories} PROPERTIES UNITY_GROUP stories)
set_target_properties(factome_report PROPERTIES
  CXX_EXTENSIONS OFF UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(program_options factome_program COMPILE_OPTIONS)
target_compile_options(factome_report PRIVATE ${program_options} $<$<CONFIG:Release>:-O1>)
target_include_directories(factome_report PRIVATE cli)
target_compile_definitions(factome_report PRIVATE FACTOME_VERSION="${PROJECT_VERSION}")
target_link_libraries(factome_report PRIVATE factome::io CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(factome_program PRIVATE factome_report)

add_custom_target(examples)
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source ${examples})
  cmake_path(GET source STEM name)
  factome_add_program(example_${name} ${source})
  target_compile_options(example_${name} PRIVATE $<$<CONFIG:Release>:-O2>)
  add_dependencies(examples example_${name})
endforeach()
