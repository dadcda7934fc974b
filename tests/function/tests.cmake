if(TARGET offbench-translate AND NOT OFFBENCH_SANITIZE)
  offbench_add_function(plate "${PROJECT_SOURCE_DIR}/examples/functions/heat.c" FUNCTION heat SET tol=1e-3 REQUIRE "n >= 0")
  offbench_add_program(offbench-plate WORKLOADS plate)
endif()
