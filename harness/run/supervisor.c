#include "harness/run/supervisor.h"

#include "harness/plan/planner.h"
#include "harness/record/header.h"
#include "harness/report/report.h"

#include <stdlib.h>
#include <time.h>

static bool open_archive(struct heatrun_run *run, const struct machine *machine,
                         const struct tm *local)
{
    const struct heatrun_options *options = &run->options;
    struct path folder = options->out;
    if (!folder.text[0] && options->out_parent.text[0]) {
        char host[64], stamp[32];
        text_slug(TEXT_COPY(host, fact_text(&machine->host, FACT_HOSTNAME)));
        (void)strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", local);
        bool is_here = text_is(options->out_parent.text, ".");
        folder = path_of("%s%sheatrun-%s-%s", is_here ? "" : options->out_parent.text,
                         is_here ? "" : "/", host, stamp);
    }
    struct archive *archive =
        folder.text[0] ? archive_open(folder.text, !options->out.text[0], &run->refusal) : NULL;
    pthread_mutex_lock(&run->lock);
    run->archive = archive;
    pthread_mutex_unlock(&run->lock);
    return archive || !folder.text[0];
}

static bool set_up(struct supervisor *supervisor)
{
    struct heatrun_run *run = supervisor->run;
    struct inventory *inventory = &supervisor->inventory;
    if (!discovery_run(&supervisor->discovery, &run->plan, &run->options, &run->must_stop,
                       &run->refusal) ||
        !inventory_build(inventory, &supervisor->discovery, &run->plan, &run->options,
                         &run->refusal))
        return false;
    pump_start(supervisor);
    readings_start(supervisor);
    if (run->plan.mode == MODE_BURN &&
        !(plan_fit(&run->plan, &inventory->machine, &run->options, &run->refusal) &&
          admit(supervisor, &run->refusal)))
        return false;
    char started[40];
    struct tm local;
    time_t now = time(NULL);
    localtime_r(&now, &local);
    (void)strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%S%z", &local);
    return open_archive(run, &inventory->machine, &local) &&
           run_begin(run, header_encode(&inventory->machine, &run->plan, started));
}

static void dismiss_children(struct supervisor *supervisor)
{
    struct child *children[MAX_SOURCES + MAX_DEVICES];
    int count = 0;
    for (int i = 0; i < supervisor->discovery.source_count; i++)
        children[count++] = &supervisor->discovery.sources[i].child;
    for (int i = 0; i < MAX_DEVICES; i++)
        children[count++] = &supervisor->surveys[i];
    children_dismiss(children, count);
}

static void close_archive(struct heatrun_run *run)
{
    pthread_mutex_lock(&run->lock);
    struct archive *archive = run->archive;
    run->archive = NULL;
    heatrun_report *report = archive && run->ledger ? report_of(run->ledger, "", NULL) : NULL;
    pthread_mutex_unlock(&run->lock);
    if (!archive)
        return;
    archive_store(archive, "report.json", report_render(report, "json"));
    archive_store(archive, "report.html", report_render(report, "html"));
    heatrun_report_free(report);
    struct archive_status status;
    archive_close(archive, &status);
    pthread_mutex_lock(&run->lock);
    run->stored = status;
    pthread_mutex_unlock(&run->lock);
}

void supervise(struct heatrun_run *run)
{
    struct supervisor *supervisor = calloc(1, sizeof *supervisor);
    if (!supervisor) {
        fail(&run->refusal, "out of memory");
        return;
    }
    supervisor->run = run;
    supervisor->plan = &run->plan;
    supervisor->machine = &supervisor->inventory.machine;
    if (set_up(supervisor)) {
        walk_phases(supervisor);
        const char *reason = supervisor->halt_reason;
        run_record(run, record_end(run_time_s(run), reason[0] ? OUTCOME_STOPPED : OUTCOME_COMPLETE,
                                   reason));
    }
    close_archive(run);
    dismiss_children(supervisor);
    machine_release(&supervisor->inventory.machine);
    json_decref(supervisor->spans);
    free(supervisor);
}
