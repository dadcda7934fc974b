# The targets that need neither the harness nor Google Benchmark:
#   offbench_settings    flags and the public headers, for offbench's code and for kernels
#   offbench_base        host memory, threads and ob_for_each, with neither OpenMP nor CUDA
#   offbench::offbench   the same with every backend that can be built; what a user's program links
#   offbench_instruments the backends' ceilings and meters, for a program that also links offbench::offbench
find_package(Threads REQUIRED)
set(generated "${CMAKE_BINARY_DIR}/generated")

# Makes the imported target offbench::NAME, if both the header and the library are there.
function(offbench_find_library name header)
  find_path(OFFBENCH_${name}_INCLUDE ${header} ${ARGN})
  find_library(OFFBENCH_${name}_LIBRARY ${name} ${ARGN})
  set(unseen 0)
  # A compiler with a system root of its own, as conda's has, doesn't see what lies in /usr/include.
  if(OFFBENCH_${name}_INCLUDE STREQUAL "/usr/include")
    execute_process(COMMAND ${CMAKE_C_COMPILER} -E -include ${header} -xc /dev/null RESULT_VARIABLE unseen OUTPUT_QUIET ERROR_QUIET)
  endif()
  if(OFFBENCH_${name}_INCLUDE AND OFFBENCH_${name}_LIBRARY AND NOT unseen)
    add_library(offbench::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(offbench::${name} PROPERTIES IMPORTED_LOCATION "${OFFBENCH_${name}_LIBRARY}"
                                                       INTERFACE_INCLUDE_DIRECTORIES "${OFFBENCH_${name}_INCLUDE}")
  endif()
endfunction()
offbench_find_library(hwloc hwloc.h)
if(NOT TARGET offbench::hwloc)
  message(FATAL_ERROR "offbench needs hwloc: install libhwloc-dev, or add its prefix to CMAKE_PREFIX_PATH")
endif()

# Compilers fuse multiply-adds differently, so none may: kernels say fmaf where they mean it.
set(c_flags -ffp-contract=off -fno-math-errno -fopenmp-simd)
# nvcc only warns where device code calls a host function, and then emits an empty kernel.
set(cuda_flags --fmad=false -lineinfo --diag-error=20011,20013,20014,20015)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND c_flags -mprefer-vector-width=512)
endif()
set(warnings -Wall -Wno-missing-field-initializers $<$<BOOL:${OFFBENCH_WERROR}>:-Werror>)
if(CMAKE_SOURCE_DIR STREQUAL OFFBENCH_ROOT)
  # GCC takes an enum in a conditional for an int, and so sees conversions everywhere.
  list(PREPEND warnings -Wextra -Wshadow "$<$<C_COMPILER_ID:Clang>:-Wconversion$<SEMICOLON>-Wno-enum-float-conversion>")
endif()
set(cuda_warnings -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
                  $<$<BOOL:${OFFBENCH_WERROR}>:--Werror=all-warnings -Xcompiler=-Werror>)

add_library(offbench_settings INTERFACE)
target_compile_features(offbench_settings INTERFACE c_std_17 cxx_std_17 $<$<BOOL:${OFFBENCH_HAS_CUDA}>:cuda_std_17>)
target_compile_definitions(offbench_settings INTERFACE _GNU_SOURCE)
target_compile_options(offbench_settings INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:${c_flags};${warnings}>"
                                                   "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags};${cuda_warnings}>")
target_include_directories(offbench_settings INTERFACE "${OFFBENCH_ROOT}/src/include")
target_link_libraries(offbench_settings INTERFACE Threads::Threads m)
include("${CMAKE_CURRENT_LIST_DIR}/Sanitizers.cmake")

offbench_write_backend_info("${generated}")

set(src "${OFFBENCH_ROOT}/src")
file(GLOB base_sources CONFIGURE_DEPENDS "${src}/host/*.c" "${src}/for_each/*.c" "${src}/backends/*.c")
file(GLOB instrument_sources CONFIGURE_DEPENDS "${src}/backends/ceilings/*.c" "${src}/backends/meters/*.c")
list(FILTER instrument_sources EXCLUDE REGEX "/(kernels_|ceilings|gauges)[a-z_]*\\.c$")
list(REMOVE_ITEM base_sources "${src}/backends/backends.c")

# Objects, not archives: the offload linker looks for device code in what is on its command line.
add_library(offbench_backends OBJECT EXCLUDE_FROM_ALL "${src}/backends/backends.c")
add_library(offbench_instrument_objects OBJECT EXCLUDE_FROM_ALL ${instrument_sources})
foreach(name IN LISTS OFFBENCH_BACKEND_NAMES)
  offbench_backend(${name})
  set(file ${backend_id}.${backend_extension})
  if(NOT backend_portable)
    list(REMOVE_ITEM base_sources "${src}/backends/${file}")
    offbench_add_backend_source(offbench_backends ${name} "${src}/backends/${file}")
  endif()
  if(backend_for_gpu)
    offbench_add_backend_source(offbench_instrument_objects ${name} "${src}/backends/ceilings/kernels_${file}")
  endif()
endforeach()

add_library(offbench_base STATIC EXCLUDE_FROM_ALL ${base_sources})
target_include_directories(offbench_base PUBLIC "${src}" "${generated}")
target_link_libraries(offbench_base PUBLIC offbench_settings PRIVATE offbench::hwloc ${CMAKE_DL_LIBS})
target_link_libraries(offbench_backends PRIVATE offbench_base)
target_link_libraries(offbench_instrument_objects PRIVATE offbench_base)
add_library(offbench_instruments INTERFACE)
target_sources(offbench_instruments INTERFACE $<TARGET_OBJECTS:offbench_instrument_objects>)
set_target_properties(offbench_base offbench_backends PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(offbench_library INTERFACE)
add_library(offbench::offbench ALIAS offbench_library)
target_include_directories(offbench_library INTERFACE "${OFFBENCH_ROOT}/src/include")
target_sources(offbench_library INTERFACE $<TARGET_OBJECTS:offbench_backends>)
target_link_libraries(offbench_library INTERFACE $<LINK_ONLY:offbench_base>)
if(OFFBENCH_HAS_OMP)
  target_link_libraries(offbench_library INTERFACE ${OpenMP_C_LIBRARIES})
endif()
if(OFFBENCH_HAS_OMP_TARGET)
  list(JOIN OFFBENCH_TARGET_FLAGS "\" \"" quoted)
  target_link_options(offbench_library INTERFACE "SHELL:\"${quoted}\"")
  target_link_libraries(offbench_library INTERFACE "${OFFBENCH_LIBOMPTARGET}")
endif()
if(OFFBENCH_HAS_CUDA)
  target_link_libraries(offbench_library INTERFACE CUDA::cudart_static stdc++)
endif()
