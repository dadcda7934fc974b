# Finds out which backends can be built. For each NAME of OMP, OMP_TARGET and CUDA it sets
#   OFFBENCH_HAS_NAME       whether it is built
#   OFFBENCH_NAME_NOTE      what is missing from it and how to mend that; the program shows this, so no paths
#   OFFBENCH_NAME_OPTIONS   for compiling its files, if they need any
# and OFFBENCH_TARGET_FLAGS, for compiling and linking omp-target code, and gpu_archs, which nvcc builds for.
include(CheckLanguage)
include("${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake")

# The CPU's kernels choose their vector width at run time, by target_clones("arch=x86-64-v4", ...). An older GCC
# rejects that. An older Clang accepts it and always takes the scalar clone, which makes the GPU win falsely.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND
   ((CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 18) OR
    (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 12)))
  message(FATAL_ERROR "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} can't build offbench's vectorised CPU kernels. "
                      "Set CC and CXX to Clang 18 or later (19 for omp-target) or GCC 12 or later, and configure afresh.")
endif()

function(offbench_is_left_out variant result)
  set(${result} FALSE PARENT_SCOPE)
  foreach(glob IN LISTS OFFBENCH_EXCLUDE_VARIANTS)
    string(REPLACE "*" ".*" pattern "${glob}")
    if(variant MATCHES "^${pattern}(/.*)?$")
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

offbench_wanted_archs(wanted_archs)

find_package(OpenMP COMPONENTS C CXX QUIET)
offbench_is_left_out(omp/ omp_left_out)
set(OFFBENCH_HAS_OMP FALSE)
if(omp_left_out)
  set(OFFBENCH_OMP_NOTE "OFFBENCH_EXCLUDE_VARIANTS leaves it out")
elseif(NOT OpenMP_FOUND)
  set(OFFBENCH_OMP_NOTE "the compiler has no OpenMP runtime; install libomp-19-dev")
else()
  set(OFFBENCH_HAS_OMP TRUE)
endif()

check_language(CUDA)
offbench_is_left_out(cuda/ cuda_left_out)
set(OFFBENCH_HAS_CUDA FALSE)
if(cuda_left_out)
  set(OFFBENCH_CUDA_NOTE "OFFBENCH_EXCLUDE_VARIANTS leaves it out")
elseif(NOT CMAKE_CUDA_COMPILER)
  set(OFFBENCH_CUDA_NOTE "nvcc was not found; install a CUDA toolkit, put its bin folder on PATH and configure afresh")
else()
  offbench_sort_archs("${wanted_archs}" "${CMAKE_CUDA_COMPILER}" --list-gpu-code)
  set(gpu_archs ${archs_known})
  set(OFFBENCH_CUDA_NOTE "")
  if(archs_older)
    string(APPEND OFFBENCH_CUDA_NOTE "this nvcc has dropped ${archs_older}: put an older CUDA toolkit (12 for sm_50 to sm_72) \
first on PATH and configure afresh. ")
  endif()
  if(archs_newer)
    string(APPEND OFFBENCH_CUDA_NOTE "this nvcc doesn't know ${archs_newer}: put a newer CUDA toolkit first on PATH and configure afresh")
  endif()
  string(REGEX REPLACE "\\. $" "" OFFBENCH_CUDA_NOTE "${OFFBENCH_CUDA_NOTE}")
  if(gpu_archs)
    set(CMAKE_CUDA_ARCHITECTURES ${gpu_archs})
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED QUIET)
    set(OFFBENCH_HAS_CUDA TRUE)
  endif()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Offload.cmake")

set(OFFBENCH_OMP_OPTIONS -fopenmp)
# The check of pointer arithmetic misreads the code that Clang makes for array sections.
set(OFFBENCH_OMP_TARGET_OPTIONS ${OFFBENCH_TARGET_FLAGS} $<$<BOOL:${OFFBENCH_SANITIZE}>:-fno-sanitize=pointer-overflow>)

foreach(backend IN LISTS OFFBENCH_BACKEND_NAMES)
  offbench_backend(${backend})
  if(NOT backend_built AND backend IN_LIST OFFBENCH_REQUIRE_BACKENDS)
    message(FATAL_ERROR "${backend} is required, but can't be built: ${backend_note}")
  elseif(NOT backend_built)
    message(STATUS "offbench: ${backend} is not built: ${backend_note}")
  elseif(backend_note)
    message(STATUS "offbench: ${backend} is built, but lacks a GPU image: ${backend_note}")
  else()
    message(STATUS "offbench: ${backend} is built")
  endif()
endforeach()
if("omp-target" IN_LIST OFFBENCH_REQUIRE_BACKENDS AND NOT OFFBENCH_TARGET_FLAGS MATCHES "nvptx")
  message(FATAL_ERROR "omp-target is required, but has no GPU image: ${OFFBENCH_OMP_TARGET_NOTE}")
endif()
