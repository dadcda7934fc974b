# The GPU architectures to build for. Each compiler gets those that it has, so that a card that is too old or too
# new for it costs only that card on that backend.

# Sets `result` to the compute capabilities that the user names, or else this machine's, or else 90.
function(offbench_wanted_archs result)
  set(archs ${OFFBENCH_GPU_ARCHS})
  if(NOT archs)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE listed RESULT_VARIABLE failed ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" archs "${listed}")
    if(failed OR NOT archs)
      set(archs 90)
    endif()
  endif()
  list(TRANSFORM archs REPLACE "\\.|^sm_" "")
  list(REMOVE_DUPLICATES archs)
  set(${result} ${archs} PARENT_SCOPE)
endfunction()

# Sorts `archs` by whether the command in the remaining arguments prints them as sm_NN. Sets archs_known to a list,
# and archs_older and archs_newer to the rest as text, such as "sm_60, sm_70".
function(offbench_sort_archs archs)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE listed ERROR_VARIABLE listed)
  string(REGEX MATCHALL "sm_[0-9]+" listed "${listed}")
  list(TRANSFORM listed REPLACE sm_ "")
  list(SORT listed COMPARE NATURAL)
  set(known "")
  set(older "")
  set(newer "")
  foreach(arch IN LISTS archs)
    string(REGEX MATCH "^[0-9]+" number "${arch}")
    if(NOT listed OR number IN_LIST listed) # a tool that lists none is left to try
      list(APPEND known ${arch})
      continue()
    endif()
    list(GET listed 0 oldest)
    if(number LESS oldest)
      list(APPEND older sm_${arch})
    else()
      list(APPEND newer sm_${arch})
    endif()
  endforeach()
  list(JOIN older ", " older)
  list(JOIN newer ", " newer)
  foreach(group known older newer)
    set(archs_${group} "${${group}}" PARENT_SCOPE)
  endforeach()
endfunction()
