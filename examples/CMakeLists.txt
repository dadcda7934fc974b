# The examples and the templates of `offbench new`, built here so that they are tested.
foreach(example pricing nbody spmv)
  offbench_add_loop(${example} loops/${example}.h)
endforeach()
offbench_add_loop(tutorial ../templates/loop/kernel.h)
offbench_add_workload(myname SOURCES ../templates/full/workload VARIANTS ../templates/full/variants)
offbench_add_program(offbench-examples)
add_test(NAME examples-check COMMAND offbench-examples check)

add_subdirectory(for_each)
add_test(NAME examples-for_each COMMAND pendulums)
set_tests_properties(examples-for_each PROPERTIES PASS_REGULAR_EXPRESSION "swung to -0\\.100")

add_subdirectory(arena)
