cmake_minimum_required(VERSION 3.22)
project(pendulums C CXX)
if(NOT TARGET offbench::offbench)
  find_package(offbench REQUIRED)
endif()

add_executable(pendulums main.c)
offbench_add_procedure(pendulums advance.h advance)
