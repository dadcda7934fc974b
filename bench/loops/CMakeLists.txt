# How near <offbench/loop.h> comes to the memory's bandwidth. The target is 85% of it for both
# loops on both GPU backends:
#
#   cmake -S bench/loops -B build/loops && cmake --build build/loops -j
#   build/loops/loops run --require-gpu --set n=2^26 --set steps=1 --scenario resident --out loops.json
cmake_minimum_required(VERSION 3.22)
include(../../scripts/cmake/ChooseCompiler.cmake)
project(loops C CXX)
include(../../scripts/cmake/offbenchConfig.cmake)

offbench_add_loop(triad triad.h)
offbench_add_loop(dot dot.h)
offbench_add_program(loops)
