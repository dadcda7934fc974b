#include "worker/gbench.h"

#include <benchmark/benchmark.h>

#include <sstream>
#include <string>
#include <vector>

namespace {

class Collector : public benchmark::BenchmarkReporter {
  public:
    bool ReportContext(const Context & /*context*/) override {
        return true;
    }
    void ReportRuns(const std::vector<Run> &reported) override {
        runs.insert(runs.end(), reported.begin(), reported.end());
    }
    std::vector<Run> runs;
};

struct Measurement {
    const ob_timed_loop *loop;
    ob_status status;
};
Measurement current;

void iterate(benchmark::State &state) {
    const ob_timed_loop &loop = *current.loop;
    while (state.KeepRunning()) {
        double seconds = 0;
        state.PauseTiming();
        if (current.status == OB_OK)
            current.status = loop.reset(loop.argument);
        state.ResumeTiming();
        if (current.status == OB_OK)
            current.status = loop.run(loop.argument, &seconds);
        state.SetIterationTime(seconds);
    }
}

} // namespace

ob_status ob_gbench_time(const ob_timed_loop *loop, double *real_s, double *cpu_s) {
    current = {loop, OB_OK};
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it until the clearing below
    benchmark::RegisterBenchmark("case", iterate)
        ->UseManualTime()
        ->Iterations(loop->iterations)
        ->Repetitions(1);
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector, ".");
    benchmark::ClearRegisteredBenchmarks();
    OB_TRY(current.status);
    if (collector.runs.size() != 1)
        return ob_fail(OB_FAILED, "Google Benchmark reported %zu runs; is a BENCHMARK_ variable set?",
                       collector.runs.size());
    const auto &run = collector.runs.front();
    *real_s = run.real_accumulated_time / static_cast<double>(run.iterations);
    *cpu_s = run.cpu_accumulated_time / static_cast<double>(run.iterations);
    return OB_OK;
}

const char *ob_gbench_empty_report(void) {
    static std::string kept;
    std::ostringstream text;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&text);
    reporter.ReportContext(benchmark::BenchmarkReporter::Context());
    reporter.Finalize();
    kept = text.str();
    return kept.c_str();
}

bool ob_gbench_clock_scales(void) {
    return benchmark::CPUInfo::Get().scaling == benchmark::CPUInfo::Scaling::ENABLED;
}
