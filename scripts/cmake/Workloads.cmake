# offbench_add_workload(NAME SOURCES folder VARIANTS folder)
#
# The C files in SOURCES define `const ob_workload NAME_workload`. VARIANTS has a folder for each strategy. In
# one, a file named after a backend (serial.c, pthreads.c, omp.c, omp_target.c, cuda.cu) defines OB_VARIANTS and
# gets that backend's flags, and cpu.c defines them for serial, pthreads and omp at once. Any other C file is
# shared by all variants. Files named after a backend may also lie in VARIANTS itself, with or without a suffix
# (cuda_fused.cu).
#
# Strategies may call each other's shared files, cpu.c, and anything in plain/: OFFBENCH_EXCLUDE_VARIANTS only
# hides those, whereas it doesn't compile the rest.
#
# With `EXTENDS workload` instead of SOURCES, NAME is another set of variants for that workload.
macro(offbench_add_workload)
  offbench_enter()
  offbench_workload(${ARGV})
endmacro()

function(offbench_workload name)
  if(NOT TARGET offbench_core)
    message(FATAL_ERROR "A workload needs Google Benchmark (1.7.1 or later), Jansson, Random123 and stb: install "
                        "libbenchmark-dev libjansson-dev librandom123-dev libstb-dev, or add their prefix to CMAKE_PREFIX_PATH")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCES;VARIANTS;EXTENDS" "")
  set(workload ${name})
  if(arg_EXTENDS)
    set(workload ${arg_EXTENDS})
  else()
    cmake_path(ABSOLUTE_PATH arg_SOURCES)
    file(GLOB sources CONFIGURE_DEPENDS "${arg_SOURCES}/*.c")
    add_library(${name}_workload OBJECT ${sources})
    target_include_directories(${name}_workload PUBLIC "${arg_SOURCES}")
    target_link_libraries(${name}_workload PUBLIC offbench_settings)
    set_property(DIRECTORY APPEND PROPERTY OFFBENCH_WORKLOADS ${name})
  endif()

  add_library(${name}_variants OBJECT)
  target_link_libraries(${name}_variants PRIVATE ${workload}_workload)
  set_property(TARGET ${name}_variants PROPERTY OFFBENCH_WORKLOAD ${workload})
  cmake_path(ABSOLUTE_PATH arg_VARIANTS)
  offbench_variant_files("${arg_VARIANTS}" files)
  if(files MATCHES "/") # strategies include the shared headers, and each other's
    target_include_directories(${name}_variants PRIVATE "${arg_VARIANTS}")
  endif()
  foreach(backend IN LISTS OFFBENCH_BACKEND_NAMES)
    foreach(file IN LISTS files)
      offbench_add_variant_file(${name} ${backend} "${arg_VARIANTS}" "${file}")
    endforeach()
  endforeach()
endfunction()

# Sets `owner` to the backend id that a file's name begins with, to `cpu` for a strategy's cpu.c, or else to "";
# and `strategy` to its folder or suffix.
function(offbench_read_variant_name file)
  cmake_path(GET file STEM stem)
  cmake_path(GET file PARENT_PATH strategy)
  string(REPLACE "-" "_" ids "${OFFBENCH_BACKEND_NAMES}")
  list(SORT ids ORDER DESCENDING) # omp_target before omp
  list(JOIN ids "|" ids)
  set(owner "")
  if(stem MATCHES "^(${ids})(_(.*))?$")
    set(owner ${CMAKE_MATCH_1})
    if(strategy STREQUAL "")
      set(strategy "${CMAKE_MATCH_3}")
    endif()
  elseif(stem STREQUAL "cpu" AND NOT strategy STREQUAL "")
    set(owner cpu)
  endif()
  set(owner "${owner}" PARENT_SCOPE)
  set(strategy "${strategy}" PARENT_SCOPE)
endfunction()

# The source files of a VARIANTS folder, relative to it: its own, plain's, then the other strategies'. A folder
# with no file that defines variants is no strategy.
function(offbench_variant_files root result)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*.c" "${root}/*.cu")
  file(GLOB nested CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*/*.c" "${root}/*/*.cu")
  set(strategies plain)
  foreach(file IN LISTS nested)
    offbench_read_variant_name("${file}")
    if(owner)
      list(APPEND strategies "${strategy}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES strategies)
  foreach(strategy IN LISTS strategies)
    foreach(file IN LISTS nested)
      cmake_path(GET file PARENT_PATH folder)
      if(folder STREQUAL strategy)
        list(APPEND files "${file}")
      endif()
    endforeach()
  endforeach()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Adds what `file` gives to `backend`, if anything.
function(offbench_add_variant_file name backend root file)
  offbench_backend(${backend})
  offbench_read_variant_name("${file}")
  offbench_is_left_out("${backend}/${strategy}" left_out)
  string(MAKE_C_IDENTIFIER "${name}_${file}_variants" array)
  set(target ${name}_variants)
  if(owner STREQUAL backend_id AND backend_built AND (NOT left_out OR file MATCHES "^plain/"))
    offbench_add_backend_source(${target} ${backend} "${root}/${file}")
    set_property(SOURCE "${root}/${file}" APPEND PROPERTY COMPILE_DEFINITIONS OB_VARIANTS=${array})
  elseif(owner MATCHES "^(cpu)?$" AND backend STREQUAL "serial") # once, with no backend's flags
    target_sources(${target} PRIVATE "${root}/${file}")
    if(owner)
      set_property(SOURCE "${root}/${file}" APPEND PROPERTY COMPILE_DEFINITIONS OB_VARIANTS=${array})
    endif()
  endif()
  if(backend_built AND NOT left_out AND (owner STREQUAL backend_id OR (owner STREQUAL "cpu" AND NOT backend_for_gpu)))
    set_property(TARGET ${target} APPEND PROPERTY OFFBENCH_ARRAYS ${array})
    set_property(TARGET ${target} APPEND PROPERTY OFFBENCH_BACKENDS ${backend})
  endif()
endfunction()

function(offbench_add_checks program workload)
  foreach(backend IN LISTS ARGN)
    set(test check-${workload}-${backend})
    add_test(NAME ${test} COMMAND ${program} check ${workload} --variant ${backend}
                                  $<$<STREQUAL:${backend},cuda>:--require-gpu> COMMAND_EXPAND_LISTS)
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 3 LABELS ${backend} RUN_SERIAL ON
                                            FAIL_REGULAR_EXPRESSION "(ERROR|WARNING): [A-Za-z]+Sanitizer")
  endforeach()
endfunction()

# offbench_add_program(PROGRAM [CHECKED] [WORKLOADS name...])
#
# Builds PROGRAM and PROGRAM-worker with these workloads, by default all that this folder has added.
# CHECKED adds a CTest case that runs `check` for each workload and backend. Without a GPU, cuda's is skipped.
# The tables are generated because a linker drops constructors that nothing refers to.
function(offbench_add_program program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CHECKED" "" "WORKLOADS")
  if(NOT arg_WORKLOADS)
    get_property(arg_WORKLOADS DIRECTORY PROPERTY OFFBENCH_WORKLOADS)
  endif()
  set(tables "${CMAKE_CURRENT_BINARY_DIR}/generated/${program}")
  add_executable(${program} "${OFFBENCH_ROOT}/src/cli/main.c" "${tables}_workloads.c")
  add_executable(${program}-worker "${tables}_workloads.c" "${tables}_variants.c")
  target_link_libraries(${program} PRIVATE offbench_core)
  target_link_libraries(${program}-worker PRIVATE offbench_worker offbench::offbench)
  set_property(TARGET ${program}-worker PROPERTY LINKER_LANGUAGE C) # the offload flags are for its driver
  add_dependencies(${program} ${program}-worker)
  offbench_link_functions(${program} arg_WORKLOADS "${arg_CHECKED}")

  foreach(name IN LISTS arg_WORKLOADS)
    get_property(workload TARGET ${name}_variants PROPERTY OFFBENCH_WORKLOAD)
    get_property(arrays TARGET ${name}_variants PROPERTY OFFBENCH_ARRAYS)
    get_property(backends TARGET ${name}_variants PROPERTY OFFBENCH_BACKENDS)
    target_link_libraries(${program} PRIVATE ${workload}_workload)
    target_link_libraries(${program}-worker PRIVATE ${workload}_workload ${name}_variants)
    string(APPEND workload_names "extern const ob_workload ${workload}_workload;\n")
    string(APPEND workload_rows "    &${workload}_workload,\n")
    foreach(array backend IN ZIP_LISTS arrays backends)
      string(APPEND variant_names "extern const ob_variant ${array}[];\n")
      string(APPEND variant_rows "    {\"${workload}\", \"${backend}\", ${array}},\n")
    endforeach()
    list(REMOVE_DUPLICATES backends)
    if(arg_CHECKED)
      offbench_add_checks(${program} ${workload} ${backends})
    endif()
  endforeach()

  set(head "// Generated by offbench_add_program.\n#include <offbench/registry.h>\n\n")
  file(CONFIGURE OUTPUT "${tables}_workloads.c" @ONLY CONTENT
       "${head}${workload_names}\nconst ob_workload *const ob_workloads[] = {\n${workload_rows}    NULL,\n};\n")
  file(CONFIGURE OUTPUT "${tables}_variants.c" @ONLY CONTENT
       "${head}${variant_names}\nconst ob_variant_file ob_variant_files[] = {\n${variant_rows}    {0},\n};\n")
endfunction()
