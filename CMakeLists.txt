cmake_minimum_required(VERSION 3.25)
project(factome VERSION 0.1.0 DESCRIPTION "Latent-variable models for genomics" LANGUAGES CXX)


option(FACTOME_EXAMPLES "Build the factome program and the examples" ${PROJECT_IS_TOP_LEVEL})
option(FACTOME_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FACTOME_INSTALL "Provide the install and package targets" ${PROJECT_IS_TOP_LEVEL})
set(FACTOME_BENCHMARKS OFF CACHE STRING "Build the benchmarks: ON, OFF, or CHECK for a quick build")
option(FACTOME_BENCH_BLAS "Build the benchmarks with EIGEN_USE_BLAS" OFF)
option(FACTOME_FUZZ "Build the fuzzers, which need clang" OFF)
option(FACTOME_NATIVE "Tune our own programs to this processor" ON)
option(FACTOME_WERROR "Treat warnings in our own programs as errors" OFF)

# Asking for version 3.4 would reject Eigen 5.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
include(GNUInstallDirs)

add_library(factome INTERFACE)
add_library(factome::factome ALIAS factome)
target_include_directories(factome INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(factome INTERFACE cxx_std_20)
target_link_libraries(factome INTERFACE Eigen3::Eigen Threads::Threads)

# Those who use only the models need neither of these.
if(FACTOME_EXAMPLES OR FACTOME_TESTS OR FACTOME_BENCHMARKS OR FACTOME_FUZZ)
  set(io_need REQUIRED)
else()
  set(io_need QUIET)
endif()
find_package(ZLIB ${io_need})
find_package(FastFloat ${io_need})
if(ZLIB_FOUND AND FastFloat_FOUND)
  add_library(factome_io INTERFACE)
  add_library(factome::io ALIAS factome_io)
  set_target_properties(factome_io PROPERTIES EXPORT_NAME io)
  target_link_libraries(factome_io INTERFACE factome ZLIB::ZLIB FastFloat::fast_float)
else()
  message(STATUS "factome::io is left out; it needs zlib and fast_float")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# One of our own programs. Users of the library get none of these flags.
function(factome_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE factome::io)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
    $<$<BOOL:${FACTOME_WERROR}>:-Werror> $<$<BOOL:${FACTOME_NATIVE}>:-march=native>)
  set_target_properties(${name} PROPERTIES
    CXX_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

if(FACTOME_EXAMPLES)
  add_subdirectory(examples)
endif()
if(FACTOME_TESTS)
  enable_testing()
endif()
# Its one unit takes long, so it starts before the tests.
if(FACTOME_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(FACTOME_TESTS)
  add_subdirectory(tests)
endif()
if(FACTOME_TESTS OR FACTOME_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(docs)
endif()
if(FACTOME_INSTALL)
  include(.ci/package/install.cmake)
endif()
