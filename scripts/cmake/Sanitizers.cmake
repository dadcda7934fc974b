# OFFBENCH_SANITIZE, applied to offbench_settings.
set(OFFBENCH_SANITIZE_FLAGS "")
if(OFFBENCH_SANITIZE STREQUAL "address")
  # The check of C++ types needs a runtime that the C compiler, which links the worker, leaves out.
  set(OFFBENCH_SANITIZE_FLAGS -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
elseif(OFFBENCH_SANITIZE STREQUAL "thread")
  set(OFFBENCH_SANITIZE_FLAGS -fsanitize=thread)
elseif(OFFBENCH_SANITIZE)
  message(FATAL_ERROR "OFFBENCH_SANITIZE is address or thread, not ${OFFBENCH_SANITIZE}")
else()
  return()
endif()
# Such a build runs where it was made. Clones would triple its compile time, and their resolvers would run before
# ThreadSanitizer has started.
target_compile_definitions(offbench_settings INTERFACE OB_NO_CLONES)
target_compile_options(offbench_settings INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:-O1;-march=native;-g1;${OFFBENCH_SANITIZE_FLAGS}>")
# Instrumented loops can't be vectorised, which Clang would warn of.
target_compile_options(offbench_settings INTERFACE $<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed>)

if(NOT OFFBENCH_HAS_OMP_TARGET)
  target_link_options(offbench_settings INTERFACE ${OFFBENCH_SANITIZE_FLAGS})
elseif(OFFBENCH_SANITIZE STREQUAL "thread")
  message(FATAL_ERROR "ThreadSanitizer doesn't link with offload images: add -DOFFBENCH_EXCLUDE_VARIANTS=omp-target")
else()
  # With -fsanitize on the link line, the host offload image would get a runtime of its own and fail to link.
  # So the runtime is named instead, and first.
  foreach(library asan-${CMAKE_SYSTEM_PROCESSOR}.so asan_static-${CMAKE_SYSTEM_PROCESSOR}.a)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libclang_rt.${library}
                    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    cmake_path(GET path PARENT_PATH folder)
    target_link_options(offbench_settings INTERFACE "SHELL:-Wl,--whole-archive ${path} -Wl,--no-whole-archive")
  endforeach()
  target_link_options(offbench_settings INTERFACE -Wl,-rpath,${folder})
endif()
