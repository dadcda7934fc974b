# Needs an offload compiler. The core is linked for ob_message() alone.
if(NOT OFFBENCH_HAS_OMP_TARGET)
  return()
endif()

add_executable(arena-example)
offbench_add_backend_source(arena-example omp-target "${CMAKE_CURRENT_SOURCE_DIR}/tree.c")
list(JOIN OFFBENCH_TARGET_FLAGS "\" \"" quoted)
target_link_options(arena-example PRIVATE "SHELL:\"${quoted}\"")
target_link_libraries(arena-example PRIVATE offbench_settings offbench_core ${OpenMP_C_LIBRARIES}
                                            "${OFFBENCH_LIBOMPTARGET}")

add_test(NAME example-arena COMMAND arena-example)
set_tests_properties(example-arena PROPERTIES SKIP_RETURN_CODE 3 LABELS omp-target)
