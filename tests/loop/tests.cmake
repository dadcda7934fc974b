foreach(loop racy fickle pitfalls rows dialect)
  offbench_add_loop(${loop} loop/${loop}.h)
  list(APPEND broken ${loop})
endforeach()
