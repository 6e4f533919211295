#include "cli/cli.h"

static int report_recording(struct invocation *invocation)
{
    if (invocation->operand_count > 1)
        return complain("report takes one run or log; heatrun compare takes several");
    heatrun_error error;
    heatrun_report *report = heatrun_report_open(invocation->operands[0], &error);
    if (!report)
        return complain("%s", error.message);
    return deliver(report, invocation, stdout);
}

static const struct option_help options[] = {
    {"format", "FORMAT", "text (default), json, html, csv, trace"},
    {"json", NULL, "the same as --format json"},
    {"strict", NULL, "exit 1 on a warning"},
    {NULL, NULL, NULL},
};

const struct command report_command = {
    "report", "RUN_DIR|LOG.csv", "Judge a run's journal, or a log of nvidia-smi or s-tui.",
    options,  report_recording,  false};
