offbench_add_loop(racy loop/racy.h)
offbench_add_loop(fickle loop/fickle.h)
list(APPEND broken racy fickle)
