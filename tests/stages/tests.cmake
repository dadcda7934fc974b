offbench_add_workload(stages SOURCES stages/workload VARIANTS stages/variants)
list(APPEND broken stages) # it isn't, but one more program would be one more slow link
add_test(NAME stages-check COMMAND offbench-broken check stages)
