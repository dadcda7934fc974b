# Run at each build: writes the source's commit to OUTPUT, touching the file only when that changes.
cmake_minimum_required(VERSION 3.22)
execute_process(COMMAND git rev-parse --short=12 HEAD
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
execute_process(COMMAND git status --porcelain --untracked-files=no -- CMakeLists.txt bench scripts/cmake src variants
                OUTPUT_VARIABLE changes ERROR_QUIET)
if(failed)
  set(commit unknown)
elseif(changes)
  string(APPEND commit "-modified")
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "const char *const ob_commit = \"@commit@\";\n" @ONLY)
