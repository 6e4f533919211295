#include "cli/cli.h"

/* Watching gives no exit status by verdict: an idle machine is no fault. */
static int watch(struct invocation *invocation)
{
    int status = EXIT_USAGE;
    heatrun_run *run =
        session_start(invocation->own[OPTION_REPLAY] ? HEATRUN_REPLAY : HEATRUN_WATCH, invocation);
    if (!run)
        return status;
    session_follow(run, invocation);
    heatrun_report *report = session_finish(run, &status);
    if (!report)
        return status;
    deliver(report, invocation, stdout);
    return 0;
}

static const struct option_help options[] = {
    {"interval", "TIME", "between samples, from 20ms (default 500ms)"},
    {"duration", "TIME", "end after this long (default: at q or Ctrl-C)"},
    {"out", "DIR", "record into this folder"},
    {"replay", "RUN_DIR", "play a recording or a log instead"},
    {"speed", "FACTOR", "of the replay"},
    {"plain", NULL, "progress lines instead of the screen"},
    {"ascii", NULL, "draw the screen in ASCII"},
    {"json", NULL, "print the summary as JSON"},
    {NULL, NULL, NULL},
};

const struct command watch_command = {
    "watch", NULL, "Monitor without load, or replay a recording.", options, watch, false};
