// Runs the real energy meter on a pretended case and a pretended clock, and prints the power that it finds.
//
// Usage: machine-pretend-power ROOT RESET_SECONDS [COUNTER...]
//
// A run takes 7 ms, and draws 300 W on the GPU and 60 W in each counter's zone. A reset draws a third of
// that. The GPU's counter moves ten times a second, and the others wrap at 200 J.
#include "backends/meters/energy.h"
#include "backends/nvidia.h"
#include "host/machine.h"
#include "host/text.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char **counters;
static double reset_s, now_s;

// The build gives this another name, here and in the meter.
double ob_now_s(void) {
    return now_s;
}

static ob_status draw(double time_s, double share) {
    static double full_power_s;
    const bool ticks = floor(10 * (now_s + time_s)) > floor(10 * now_s);
    now_s += time_s;
    full_power_s += share * time_s;
    bool written =
        !ticks || setenv("STAND_IN_MILLIJOULES", ob_format("%.0f", 300e3 * full_power_s).s, 1) == 0;
    for (char **counter = counters; *counter; counter++) {
        const int fd = open(*counter, O_WRONLY);
        written &= dprintf(fd, "%12.0f\n", fmod(150e6 + 60e6 * full_power_s, 200e6)) > 0 && close(fd) == 0;
    }
    return written ? OB_OK : OB_FAILED;
}

static ob_status reset(void *unused) {
    (void)unused;
    return draw(reset_s, 1.0 / 3);
}

static ob_status run(void *unused) {
    (void)unused;
    return draw(0.007, 1);
}

int main(int argc, char **argv) {
    if (argc < 3 || ob_machine_open() != OB_OK)
        return 2;
    reset_s = strtod(argv[2], NULL);
    counters = argv + 3;
    const ob_metered_loop loop = {reset, run, NULL, ob_nvidia_open(0, true) == OB_OK, 1.5, argv[1]};
    double cpu_watts = 0, gpu_watts = 0;
    if (ob_meter_power(&loop, &cpu_watts, &gpu_watts) != OB_OK)
        return 1;
    printf("cpu=%g\ngpu=%g\n", cpu_watts, gpu_watts);
    return 0;
}
