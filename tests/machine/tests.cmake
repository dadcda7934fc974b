# The backends' ceilings and meters without the harness, as a program that the tests here drive.
add_executable(machine-instruments machine/instruments.c)
target_link_libraries(machine-instruments PRIVATE offbench_base offbench_instruments offbench::offbench)
set_property(TARGET machine-instruments PROPERTY LINKER_LANGUAGE C) # the offload flags are for its driver

add_executable(machine-pretend-gpu machine/pretend_gpu.c ../src/backends/meters/meters.c ../src/backends/meters/lost_time.c)
target_link_libraries(machine-pretend-gpu PRIVATE offbench_base)

add_executable(machine-pretend-power machine/pretend_power.c ../src/backends/meters/energy.c)
target_link_libraries(machine-pretend-power PRIVATE offbench_base)
target_compile_definitions(machine-pretend-power PRIVATE ob_now_s=pretended_now_s)
