cmake_minimum_required(VERSION 3.22)

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/scripts/cmake")
include(ChooseCompiler)
project(offbench VERSION 0.1.0 DESCRIPTION "Is the GPU worth it, copies included?" LANGUAGES C CXX)

set(OFFBENCH_GPU_ARCHS "" CACHE STRING "Compute capabilities, such as 80;90 (default: this machine's GPUs, or else 90)")
set(OFFBENCH_CUDA12 "" CACHE PATH "A CUDA 12 toolkit, whose assembler makes omp-target's GPU image")
set(OFFBENCH_OFFLOAD_FLAGS "" CACHE STRING "More flags for compiling and linking omp-target code")
set(OFFBENCH_REQUIRE_BACKENDS "" CACHE STRING "Backends without which configuring fails, such as omp-target;cuda")
set(OFFBENCH_EXCLUDE_VARIANTS "" CACHE STRING "Variants to leave out, such as cuda/cusparse;omp-target/*")
set(OFFBENCH_SANITIZE "" CACHE STRING "address (with undefined behaviour) or thread")
set(OFFBENCH_DATA_DIR "" CACHE PATH "The public data files; tests that need them are skipped without")
option(OFFBENCH_WERROR "Treat warnings as errors" OFF)
option(OFFBENCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(OFFBENCH_TESTS)
  enable_testing()
endif()

include(Backends)
include(Libraries)
include(Workloads)

offbench_add_workload(stencil SOURCES src/workloads/stencil VARIANTS variants/stencil)
offbench_add_workload(records SOURCES src/workloads/records VARIANTS variants/records)

offbench_add_program(offbench CHECKED)

if(OFFBENCH_TESTS)
  add_subdirectory(tests)
endif()
