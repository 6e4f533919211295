#include "cli/cli.h"

/* A listing is no verdict: it succeeds whatever it finds. */
static int list_devices(struct invocation *invocation)
{
    int status = EXIT_USAGE;
    heatrun_run *run = session_start(HEATRUN_DEVICES, invocation);
    heatrun_report *report = run ? session_finish(run, &status) : NULL;
    if (!report)
        return status;
    deliver(report, invocation, stdout);
    return ferror(stdout) ? EXIT_USAGE : 0;
}

static const struct option_help options[] = {
    {"json", NULL, "print JSON"},
    {NULL, NULL, NULL},
};

const struct command devices_command = {
    "devices", NULL,         "List devices, drivers, sensors and what is missing.",
    options,   list_devices, false};
