find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

factome_add_program(factome_program cli/main.cpp cli/dlmm.cpp cli/efa.cpp)
set_target_properties(factome_program PROPERTIES OUTPUT_NAME factome)
target_include_directories(factome_program PRIVATE cli)
target_compile_definitions(factome_program PRIVATE FACTOME_VERSION="${PROJECT_VERSION}")
target_link_libraries(factome_program PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

factome_add_program(example_dlmm dlmm.cpp)
factome_add_program(example_efa efa.cpp)
