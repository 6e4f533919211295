/* An application with built-in diagnostics, in one binary:
 *
 *   cc diagnostics.c $(pkg-config --cflags --libs heatrun)
 *   ./a.out [OPTION VALUE]...        for example: ./a.out load 10s cpu none */
#include <heatrun.h>

#include <poll.h>

static void show_progress(heatrun_run *run)
{
    heatrun_report *report = heatrun_snapshot(run, NULL);
    if (report)
        (void)fprintf(stderr, "\r%.0f s",
                      heatrun_number(heatrun_report_root(report), "duration_s"));
    heatrun_report_free(report);
}

static void show_findings(const heatrun_node *root)
{
    const heatrun_node *checks = heatrun_child(root, "checks");
    printf("\n%s: %s\n", heatrun_text(root, "verdict"), heatrun_text(root, "headline"));
    for (size_t i = 0; i < heatrun_count(checks); i++) {
        const heatrun_node *check = heatrun_item(checks, i);
        if (heatrun_text(check, "advice"))
            printf("- %s\n  %s\n", heatrun_text(check, "message"), heatrun_text(check, "advice"));
    }
}

int main(int argc, char **argv)
{
    heatrun_worker_hook(argc, argv);

    heatrun_error error;
    heatrun_options *options = heatrun_options_new();
    bool is_valid = true;
    for (int i = 1; i < argc && is_valid; i += 2)
        is_valid = heatrun_options_set(options, argv[i], argv[i + 1], &error);
    heatrun_run *run = is_valid ? heatrun_start(HEATRUN_BURN, options, &error) : NULL;
    heatrun_options_free(options);

    /* A real application adds the descriptor to its own event loop. */
    while (run && heatrun_wait(run, 0) != HEATRUN_FINISHED) {
        poll(&(struct pollfd){heatrun_fd(run), POLLIN, 0}, 1, -1);
        show_progress(run);
    }
    heatrun_report *report = run ? heatrun_snapshot(run, &error) : NULL;
    heatrun_free(run);
    if (!report) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    show_findings(heatrun_report_root(report));
    int status = heatrun_report_exit_status(report);
    heatrun_report_free(report);
    return status;
}
