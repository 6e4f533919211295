/* A run in the foreground: its signals, its progress and its report. */
#include "cli/cli.h"
#include "monitor/screen/screen.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double progress_period_s = 2;
/* After ten minutes nobody is watching a log grow. */
static const double patient_period_s = 30;
static const double patient_after_s = 600;

static heatrun_run *_Atomic current_run;
static volatile sig_atomic_t caught_signal;

static void stop_on_signal(int signal_number)
{
    heatrun_run *run = current_run;
    caught_signal = signal_number;
    if (run)
        heatrun_stop(run);
}

int session_signal(void)
{
    return caught_signal;
}

static void catch_signals(heatrun_mode mode)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, 0};
    for (const int *number = signals; *number; number++) {
        struct sigaction previous;
        sigaction(*number, NULL, &previous);
        /* nohup ignores SIGHUP on purpose, and a measured command inherits what was ignored. */
        if (previous.sa_handler != SIG_IGN || (*number != SIGHUP && mode != HEATRUN_METER))
            sigaction(*number,
                      &(struct sigaction){.sa_handler = stop_on_signal, .sa_flags = SA_RESTART},
                      NULL);
    }
    signal(SIGCHLD, SIG_DFL); /* or the kernel would discard the children's exit statuses */
}

heatrun_run *session_start(heatrun_mode mode, const struct invocation *invocation)
{
    heatrun_error error;
    catch_signals(mode);
    heatrun_run *run = heatrun_start(mode, invocation->options, &error);
    current_run = run;
    if (!run)
        complain("%s", error.message);
    else if (caught_signal)
        heatrun_stop(run);
    return run;
}

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Nothing is written to stdout before the end, so no SIGPIPE would tell that its reader has left.
 */
static void stop_if_unread(heatrun_run *run)
{
    struct pollfd output = {STDOUT_FILENO, 0, 0};
    if (poll(&output, 1, 0) > 0 && output.revents & POLLERR)
        heatrun_stop(run);
}

static void follow_plainly(heatrun_run *run)
{
    double start_s = now_s(), due_s = 0;
    bool has_told_disk_problem = false;
    for (bool is_first = true; heatrun_wait(run, 250) != HEATRUN_FINISHED; stop_if_unread(run)) {
        heatrun_report *report = now_s() >= due_s ? heatrun_snapshot(run, NULL) : NULL;
        if (!report)
            continue;
        const heatrun_node *root = heatrun_report_root(report);
        const char *disk_problem = heatrun_text(heatrun_child(root, "live"), "disk_problem");
        (is_first ? print_limits : print_progress)(root);
        if (disk_problem && !has_told_disk_problem)
            complain("%s; the run goes on without its journal", disk_problem);
        has_told_disk_problem = disk_problem != NULL;
        due_s = now_s() + (is_first                              ? 0.5
                           : now_s() - start_s > patient_after_s ? patient_period_s
                                                                 : progress_period_s);
        is_first = false;
        heatrun_report_free(report);
    }
}

static void follow_on_screen(heatrun_run *run, struct screen *screen, bool lingers)
{
    bool is_quitting = false;
    while (heatrun_wait(run, 0) != HEATRUN_FINISHED ||
           (lingers && !is_quitting && !caught_signal)) {
        heatrun_report *report = heatrun_snapshot(run, NULL);
        if (!report && heatrun_wait(run, 0) == HEATRUN_FINISHED)
            return;
        is_quitting |= !screen_show(screen, heatrun_report_root(report));
        heatrun_report_free(report);
        if (is_quitting)
            heatrun_stop(run);
        stop_if_unread(run);
    }
}

void session_follow(heatrun_run *run, const struct invocation *invocation)
{
    struct screen *screen =
        invocation->own[OPTION_PLAIN] ? NULL : screen_open(invocation->own[OPTION_ASCII] != NULL);
    if (screen)
        follow_on_screen(run, screen, invocation->own[OPTION_REPLAY] && isatty(STDIN_FILENO));
    else
        follow_plainly(run);
    screen_close(screen);
}

heatrun_report *session_finish(heatrun_run *run, int *status)
{
    while (heatrun_wait(run, -1) != HEATRUN_FINISHED)
        continue;
    heatrun_error error;
    heatrun_report *report = heatrun_snapshot(run, &error);
    current_run = NULL;
    heatrun_free(run);
    if (!report) {
        complain("%s", error.message);
        *status = caught_signal || strstr(error.message, "stopped while") ? EXIT_INCONCLUSIVE
                                                                          : EXIT_USAGE;
    }
    return report;
}

int deliver(heatrun_report *report, const struct invocation *invocation, FILE *stream)
{
    const char *format = invocation->own[OPTION_JSON] ? "json" : invocation->own[OPTION_FORMAT];

    heatrun_error error;
    const heatrun_node *live = heatrun_child(heatrun_report_root(report), "live");
    int status = heatrun_report_exit_status(report);
    if (!heatrun_report_write(report, format ? format : "text", stream, &error)) {
        complain("%s", error.message);
        /* A verdict that nobody received must not pass, and one that failed must stay a failure. */
        status = !ferror(stream) ? EXIT_USAGE : status == 0 ? EXIT_INCONCLUSIVE : status;
    }
    if (status == 0 && invocation->own[OPTION_STRICT] &&
        heatrun_report_verdict(report) == HEATRUN_WARN)
        status = 1;

    if (heatrun_text(live, "disk_problem"))
        complain("%s", heatrun_text(live, "disk_problem"));
    else if (heatrun_text(live, "folder"))
        fprintf(stderr, "The run is in %s\n", heatrun_text(live, "folder"));
    heatrun_report_free(report);
    return status;
}
