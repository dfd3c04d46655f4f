cmake_minimum_required(VERSION 3.25)
project(segmenter LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)
add_subdirectory(../.. factome)

pybind11_add_module(segmenter NO_EXTRAS segmenter.cpp)
target_link_libraries(segmenter PRIVATE factome::factome)
