# Gives factome::factome, and factome::io (the component "io") where zlib and fast_float are found.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/factome-targets.cmake)

find_package(ZLIB QUIET)
find_package(FastFloat QUIET)
if(ZLIB_FOUND AND FastFloat_FOUND)
  include(${CMAKE_CURRENT_LIST_DIR}/factome-io-targets.cmake OPTIONAL)
endif()

foreach(factome_component IN LISTS factome_FIND_COMPONENTS)
  if(TARGET factome::${factome_component})
    set(factome_${factome_component}_FOUND TRUE)
  elseif(factome_FIND_REQUIRED_${factome_component})
    set(factome_FOUND FALSE)
    set(factome_NOT_FOUND_MESSAGE
      "factome::${factome_component} is missing. The only component is io, which needs zlib and fast_float.")
  endif()
endforeach()
