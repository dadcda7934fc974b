cmake_minimum_required(VERSION 3.22)

include(scripts/cmake/ChooseCompiler.cmake)
include(scripts/cmake/offbenchConfigVersion.cmake)
project(offbench VERSION ${PACKAGE_VERSION} DESCRIPTION "Is the GPU worth it, copies included?" LANGUAGES C CXX)

set(OFFBENCH_DATA_DIR "" CACHE PATH "The public data files; tests that need them are skipped without")
option(OFFBENCH_TESTS "Build the tests and examples" ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(scripts/cmake/offbenchConfig.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
enable_testing()

offbench_add_workload(stencil SOURCES src/workloads/stencil VARIANTS variants/stencil)
offbench_add_workload(deposit SOURCES src/workloads/deposit VARIANTS variants/deposit)
offbench_add_workload(frontier SOURCES src/workloads/frontier VARIANTS variants/frontier)
offbench_add_workload(records SOURCES src/workloads/records VARIANTS variants/records)
offbench_add_workload(tasks SOURCES src/workloads/tasks VARIANTS variants/tasks)

offbench_add_program(offbench CHECKED)
if(TARGET offbench-translate)
  add_dependencies(offbench offbench-translate)
endif()
include(scripts/cmake/Install.cmake)

add_executable(offbench-auto bench/auto.c)
offbench_add_procedure(offbench-auto bench/auto_procedure.h mix_first_word)

add_executable(offbench-shapes bench/shapes/probe.c)
offbench_add_procedure(offbench-shapes bench/shapes/procedure.h change_fields)
target_link_libraries(offbench-shapes PRIVATE offbench_core)

add_executable(offbench-resident bench/resident/main.c)
offbench_add_backend_source(offbench-resident omp-target "${PROJECT_SOURCE_DIR}/bench/resident/omp_target.c")
offbench_add_backend_source(offbench-resident cuda "${PROJECT_SOURCE_DIR}/bench/resident/cuda.cu")
target_link_libraries(offbench-resident PRIVATE offbench_base offbench::offbench)
set_property(TARGET offbench-resident PROPERTY LINKER_LANGUAGE C)

# For bench/gate_accuracy.py, and built only on request.
offbench_add_program(offbench-slowed WORKLOADS stencil)
target_sources(offbench-slowed-worker PRIVATE bench/slowed.c)
target_link_options(offbench-slowed-worker PRIVATE LINKER:--wrap=ob_case_run)
set_target_properties(offbench-slowed offbench-slowed-worker PROPERTIES EXCLUDE_FROM_ALL ON)

if(OFFBENCH_TESTS)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
