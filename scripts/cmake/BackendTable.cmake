# The one list of backends. The C tables are generated from it, in this order, which is that of ob_backend_id.
#
# With ID for a name whose hyphens are underscores, a backend consists of
#   src/backends/ID.EXTENSION                    which defines ob_ID_backend
#   src/backends/ceilings/kernels_ID.EXTENSION   for a GPU backend, which defines ob_ID_kernels
# and, unless any C compiler builds it, a test in Backends.cmake that sets OFFBENCH_HAS_KEY (ID in capitals).
set(OFFBENCH_BACKEND_TABLE
    # name      side  extension
    "serial      cpu   c"
    "pthreads    cpu   c"
    "omp         cpu   c"
    "omp-target  gpu   c"
    "cuda        gpu   cu"
    CACHE INTERNAL "")
list(TRANSFORM OFFBENCH_BACKEND_TABLE REPLACE " .*" "" OUTPUT_VARIABLE names)
set(OFFBENCH_BACKEND_NAMES "${names}" CACHE INTERNAL "")

# Sets, for the backend `name`: backend_id, backend_key, backend_for_gpu, backend_extension, backend_portable (any
# C compiler builds it), backend_built, and backend_note (what the build leaves out of it, and the remedy).
function(offbench_backend name)
  list(FIND OFFBENCH_BACKEND_NAMES ${name} index)
  if(index LESS 0)
    message(FATAL_ERROR "offbench has no backend '${name}'; it has ${OFFBENCH_BACKEND_NAMES}")
  endif()
  list(GET OFFBENCH_BACKEND_TABLE ${index} row)
  string(REGEX MATCH " +([a-z]+) +([a-z]+)$" row "${row}")
  set(extension ${CMAKE_MATCH_2})
  string(COMPARE EQUAL ${CMAKE_MATCH_1} gpu for_gpu)
  string(MAKE_C_IDENTIFIER ${name} id)
  string(TOUPPER ${id} key)
  set(portable TRUE)
  set(built TRUE)
  if(DEFINED OFFBENCH_HAS_${key})
    set(portable FALSE)
    set(built ${OFFBENCH_HAS_${key}})
  endif()
  set(note "${OFFBENCH_${key}_NOTE}")
  foreach(field id key for_gpu extension portable built note)
    set(backend_${field} "${${field}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Writes backend_info.h into `folder`.
function(offbench_write_backend_info folder)
  list(LENGTH OFFBENCH_BACKEND_NAMES COUNT)
  set(ROWS "")
  set(backends "")
  set(kernels "")
  foreach(name IN LISTS OFFBENCH_BACKEND_NAMES)
    offbench_backend(${name})
    set(backend NULL)
    set(own_kernels NULL)
    list(APPEND backends ob_${backend_id}_backend)
    if(backend_for_gpu)
      list(APPEND kernels ob_${backend_id}_kernels)
    endif()
    if(backend_built)
      set(backend &ob_${backend_id}_backend)
    endif()
    if(backend_built AND backend_for_gpu)
      set(own_kernels &ob_${backend_id}_kernels)
    endif()
    string(APPEND ROWS " \\\n    ROW(\"${name}\", ${backend_for_gpu}, ${backend}, ${own_kernels}, \"${backend_note}\")")
  endforeach()
  list(JOIN backends ", " BACKENDS)
  list(JOIN kernels ", " KERNELS)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/backend_info.h.in" "${folder}/backend_info.h" @ONLY)
endfunction()

# Adds a file to a target with its backend's flags, or not at all if that backend isn't built.
function(offbench_add_backend_source target backend file)
  offbench_backend(${backend})
  if(backend_built)
    target_sources(${target} PRIVATE "${file}")
    set_property(SOURCE "${file}" APPEND PROPERTY COMPILE_OPTIONS ${OFFBENCH_${backend_key}_OPTIONS})
  endif()
endfunction()
