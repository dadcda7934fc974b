# `cmake --install` and CPack. The folders are fixed, since the parts find each other by relative paths.

# liboffbench.a, for linking by hand. It has the backends that need no special compiler.
function(offbench_add_plain_library)
  foreach(name IN LISTS OFFBENCH_BACKEND_NAMES)
    offbench_backend(${name})
    if(NOT backend_portable)
      set(OFFBENCH_HAS_${backend_key} FALSE)
      set(OFFBENCH_${backend_key}_NOTE "liboffbench.a has only serial and pthreads; link CMake's offbench::offbench for the rest")
    endif()
  endforeach()
  offbench_write_backend_info("${generated}/plain")
  add_library(offbench_plain STATIC ${base_sources} src/backends/backends.c)
  target_include_directories(offbench_plain PRIVATE src "${generated}/plain")
  target_link_libraries(offbench_plain PRIVATE offbench_settings offbench::hwloc)
  set_target_properties(offbench_plain PROPERTIES OUTPUT_NAME offbench POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
endfunction()
offbench_add_plain_library()

set_target_properties(offbench offbench-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS offbench offbench-worker offbench_plain RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
if(TARGET offbench-translate)
  set_target_properties(offbench-translate PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON EXCLUDE_FROM_ALL OFF)
  install(TARGETS offbench-translate RUNTIME DESTINATION bin)
endif()
install(DIRECTORY src/include/offbench DESTINATION include)
install(FILES docs/offbench.1 DESTINATION share/man/man1)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/offbench)
install(DIRECTORY docs DESTINATION share/doc/offbench PATTERN "*.1" EXCLUDE)

install(DIRECTORY src templates examples DESTINATION share/offbench PATTERN workloads EXCLUDE)
install(DIRECTORY scripts/cmake scripts/report DESTINATION share/offbench/scripts PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/bundle DESTINATION share/offbench/scripts)
install(FILES scripts/setup.sh DESTINATION share/offbench/scripts)
file(CONFIGURE OUTPUT "${generated}/offbench-bundle" @ONLY CONTENT [=[#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/../share/offbench/scripts/bundle" "$@"
]=])
install(PROGRAMS "${generated}/offbench-bundle" DESTINATION bin)
install(FILES "${commit_file}" DESTINATION share/offbench)
foreach(name offbenchConfig offbenchConfigVersion)
  file(CONFIGURE OUTPUT "${generated}/${name}.cmake" @ONLY CONTENT
       "include(\"\${CMAKE_CURRENT_LIST_DIR}/../../../share/offbench/scripts/cmake/@name@.cmake\")\n")
  install(FILES "${generated}/${name}.cmake" DESTINATION lib/cmake/offbench)
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The offbench authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-matplotlib, python3-jinja2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "cmake, patchelf, xz-utils, clang-19, clang-tools-19, lld-19, libomp-19-dev, libclang-19-dev, libbenchmark-dev, libjansson-dev, libhwloc-dev, librandom123-dev, libstb-dev")
include(CPack)
