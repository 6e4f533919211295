#include "cli/cli.h"

static int compare_runs(struct invocation *invocation)
{
    heatrun_error error;
    heatrun_report *report = heatrun_compare((const char *const *)invocation->operands,
                                             (size_t)invocation->operand_count,
                                             invocation->own[OPTION_EXPECT_HOSTS], &error);
    if (!report)
        return complain("%s", error.message);
    return deliver(report, invocation, stdout);
}

static const struct option_help options[] = {
    {"expect-hosts", "LIST", "comma-separated hosts that must each have a run"},
    {"strict", NULL, "exit 1 on a warning, such as an outlier"},
    {"json", NULL, "print JSON"},
    {NULL, NULL, NULL},
};

const struct command compare_command = {
    "compare", "RUN_DIR...", "Show what changed between two runs, or who stands out among many.",
    options,   compare_runs, false};
