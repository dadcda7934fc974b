cmake_minimum_required(VERSION 3.22)
include(ChooseCompiler.cmake) # a Clang that can offload, unless CC names a compiler
project(myname C CXX)
enable_testing()

# An installed offbench or a checkout; or, with -DOFFBENCH_GIT=URL, its git repository.
if(OFFBENCH_GIT)
  include(FetchContent)
  FetchContent_Declare(offbench GIT_REPOSITORY "${OFFBENCH_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(offbench)
else()
  find_package(offbench REQUIRED)
endif()

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/kernel.h")
  offbench_add_loop(myname kernel.h)
else()
  offbench_add_workload(myname SOURCES workload VARIANTS variants)
endif()
offbench_add_program(myname CHECKED)
