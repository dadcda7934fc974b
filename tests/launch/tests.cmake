if(TARGET offbench::cmocka)
  add_executable(launch-launchers launch/launchers.c)
  offbench_add_backend_source(launch-launchers omp-target "${CMAKE_CURRENT_LIST_DIR}/omp_target.c")
  offbench_add_backend_source(launch-launchers cuda "${CMAKE_CURRENT_LIST_DIR}/cuda.cu")
  target_link_libraries(launch-launchers PRIVATE offbench_base offbench::offbench offbench::cmocka)
  set_property(TARGET launch-launchers PROPERTY LINKER_LANGUAGE C)
  add_test(NAME launch-launchers COMMAND launch-launchers)
  set_tests_properties(launch-launchers PROPERTIES LABELS unit TIMEOUT 300 ENVIRONMENT KMP_WARNINGS=0)
endif()

offbench_add_workload(records_folders EXTENDS records VARIANTS launch/variants)
offbench_add_program(offbench-folders WORKLOADS records_folders)

# Every omp-target/plain is standard OpenMP, which a second compiler shows. Some of GCC's checks come after parsing.
find_program(OFFBENCH_GCC gcc)
file(GLOB plain_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/variants/*/plain/omp_target.c")
foreach(file IN LISTS plain_files)
  string(REGEX REPLACE "/plain/[^/]*$" "" variants "${file}")
  cmake_path(GET variants FILENAME workload)
  set(includes "$<JOIN:$<TARGET_PROPERTY:${workload}_variants,INCLUDE_DIRECTORIES>,;-I>")
  if(OFFBENCH_GCC)
    add_test(NAME launch-standard-${workload} COMMAND_EXPAND_LISTS
             COMMAND "${OFFBENCH_GCC}" -std=c17 -pedantic-errors -fopenmp -Wall -Werror=unknown-pragmas -Werror=attributes
                     -DOB_VARIANTS=variants "-I${includes}" -S -o launch-standard-${workload}.s "${file}")
    set_tests_properties(launch-standard-${workload} PROPERTIES LABELS unit)
  endif()
endforeach()
