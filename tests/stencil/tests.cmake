if(TARGET offbench::cmocka)
  add_executable(stencil-tiles stencil/tiles.c
                 "$<FILTER:$<TARGET_OBJECTS:stencil_variants>,INCLUDE,/(tile|direct|rows)\\.c\\.o$>")
  add_dependencies(stencil-tiles stencil_variants)
  target_include_directories(stencil-tiles PRIVATE "${PROJECT_SOURCE_DIR}/variants/stencil"
                                                   "${PROJECT_SOURCE_DIR}/src/workloads/stencil")
  target_link_libraries(stencil-tiles PRIVATE offbench_base offbench::cmocka)
  add_test(NAME stencil-tiles COMMAND stencil-tiles)
  set_tests_properties(stencil-tiles PROPERTIES LABELS unit)
endif()
