# Sets OFFBENCH_REPORT_PYTHON to a Python that has what `offbench report` imports, or to "" if there is none.
# A distribution's packages serve its own Python, which need not be the first on PATH.
function(offbench_find_report_python)
  string(REPLACE ":" ";" folders "$ENV{PATH}:/usr/bin")
  list(FILTER folders INCLUDE REGEX "^/")
  list(REMOVE_DUPLICATES folders)
  list(TRANSFORM folders APPEND /python3)
  set(found "")
  foreach(python IN LISTS folders)
    # Importing matplotlib takes a second, and finding it no time.
    execute_process(COMMAND "${python}" -c "from importlib.util import find_spec as has; assert has('matplotlib') and has('jinja2')"
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set(found "${python}")
      break()
    endif()
  endforeach()
  set(OFFBENCH_REPORT_PYTHON "${found}" CACHE INTERNAL "")
endfunction()
offbench_find_report_python()
