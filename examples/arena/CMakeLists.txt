if(NOT OFFBENCH_HAS_OMP_TARGET)
  return()
endif()

add_executable(arena-example)
offbench_add_backend_source(arena-example omp-target "${CMAKE_CURRENT_SOURCE_DIR}/tree.c")
target_link_libraries(arena-example PRIVATE offbench::offbench)
set_property(TARGET arena-example PROPERTY LINKER_LANGUAGE C) # the offload flags are for its driver

add_test(NAME example-arena COMMAND arena-example)
set_tests_properties(example-arena PROPERTIES SKIP_RETURN_CODE 3 LABELS omp-target)
