#include "cli/cli.h"

static int run_and_judge(struct invocation *invocation)
{
    int status = EXIT_USAGE;
    heatrun_options_set(invocation->options, "out-parent", ".", NULL);
    heatrun_run *run = session_start(HEATRUN_BURN, invocation);
    if (!run)
        return status;
    session_follow(run, invocation);
    heatrun_report *report = session_finish(run, &status);
    return report ? deliver(report, invocation, stdout) : status;
}

static const struct option_help options[] = {
    {"preset", "NAME", "quick (30 s, default), power (2 min), burn-in (1 h)"},
    {"profile", "FILE", "phases, limits and thresholds from an INI file"},
    {"idle", "TIME", "length of the baseline, as in 250ms, 30s or 1h30m"},
    {"load", "TIME", "total time under load"},
    {"cooldown", "TIME", "length of the cool-down"},
    {"interval", "TIME", "between samples (200ms; 1s for runs over 10 min)"},
    {"cpu", "all|none|LIST", "CPUs to load, as in 0,2-5"},
    {"gpu", "all|none|LIST", "GPUs to load"},
    {"cpu-workload", "NAME", "mixed (default), fma, matrix, memory"},
    {"gpu-workload", "NAME", "mixed (default), tensor, fma, fp64, memory, pcie"},
    {"cpu-variant", "NAME", "only avx512, avx2, neon or portable"},
    {"gpu-variant", "NAME", "only wgmma, mma.m16n8k16, portable, ..."},
    {"intensity", "PERCENT", "share of the time under load, from 5 to 100"},
    {"pulse", "PERIOD", "switch all devices on and off in step"},
    {"memory-limit", "SIZE", "most memory to test on a device, as in 4G"},
    {"max-temp", "C", "stop all load here, not at each device's own limit"},
    {"expect-gpus", "N", "fail if there are fewer"},
    {"force", NULL, "load a GPU in use, or one without a sensor for long"},
    {"strict", NULL, "exit 1 on a warning"},
    {"stop-on-error", NULL, "end at the first failure"},
    {"inject", "bitflip", "corrupt one result per device, to prove the verifier"},
    {"trace", NULL, "record each OpenCL batch for report --format trace"},
    {"out", "DIR", "the run's folder (default: a new one here)"},
    {"plain", NULL, "progress lines instead of the screen"},
    {"ascii", NULL, "draw the screen in ASCII"},
    {"json", NULL, "print the report as JSON"},
    {NULL, NULL, NULL},
};

const struct command run_command = {
    "run", NULL, "Load the CPU and the GPUs, and judge them.", options, run_and_judge, false};
