# What find_package(offbench), FetchContent and offbench's own build all load. docs/building.md is the manual.
#
# The package is source: offload code only links with the compiler and for the GPUs that it was built with,
# so it is built with the project that uses it, and only as far as that project needs it.
cmake_policy(VERSION 3.22)

set(OFFBENCH_GPU_ARCHS "" CACHE STRING "Compute capabilities, such as 80;90 (default: this machine's GPUs, or else 90)")
set(OFFBENCH_CUDA12 "" CACHE PATH "A CUDA 12 toolkit, whose assembler makes omp-target's GPU image")
set(OFFBENCH_OFFLOAD_FLAGS "" CACHE STRING "More flags for compiling and linking omp-target code")
set(OFFBENCH_REQUIRE_BACKENDS "" CACHE STRING "Backends without which configuring fails, such as omp-target;cuda")
set(OFFBENCH_EXCLUDE_VARIANTS "" CACHE STRING "Variants to leave out, such as cuda/cusparse;omp-target/*")
set(OFFBENCH_SANITIZE "" CACHE STRING "address (with undefined behaviour) or thread")
option(OFFBENCH_WERROR "Treat warnings as errors" OFF)

get_filename_component(offbench_root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(OFFBENCH_ROOT "${offbench_root}" CACHE INTERNAL "")

include("${CMAKE_CURRENT_LIST_DIR}/BackendTable.cmake")

# Timing unoptimised code would answer nothing.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Languages and what was found belong to a folder and those below it, so each public command starts with this.
macro(offbench_enter)
  if(NOT DEFINED OFFBENCH_HAS_OMP)
    enable_language(C CXX)
    include("${OFFBENCH_ROOT}/scripts/cmake/Backends.cmake")
  endif()
endmacro()

offbench_enter()
if(NOT TARGET offbench::offbench)
  include("${CMAKE_CURRENT_LIST_DIR}/Library.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/ReportPython.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/Harness.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/Workloads.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/Generated.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/Functions.cmake")
endif()
