#include "core/allowance.h"
#include "core/c_locale.h"
#include "core/thread.h"
#include "harness/fleet/fleet.h"
#include "harness/report/prose.h"
#include "harness/report/report.h"

#include <math.h>
#include <stdatomic.h>
#include <sys/stat.h>

enum { MAX_REPORT_BYTES = 128 << 20, MAX_HELPERS = 7 };

/* A report may come from any machine, so its texts are cleaned like any other input. */
static json_t *clean(const json_t *value)
{
    char text[640];
    if (json_is_string(value))
        return json_words(TEXT_COPY(text, json_string_value(value)));
    return json_figure(number_of(value), 3);
}

static json_t *pick(const json_t *object, const char *keys)
{
    json_t *picked = json_object();
    for (char key[32]; next_word(&keys, key, sizeof key);)
        if (json_object_get(object, key))
            json_object_set_new(picked, key, clean(json_object_get(object, key)));
    return picked;
}

static void add_figure(json_t *figures, const char *name, const char *aspect, const json_t *source,
                       const char *key)
{
    char title[96];
    if (!isnan(number_in(source, key)))
        json_object_set_new(figures, TEXT_SET(title, "%s %s", name, aspect),
                            json_pack("{so so}", "value", clean(json_object_get(source, key)),
                                      "unit", clean(json_object_get(source, "unit"))));
}

static json_t *device_brief(const json_t *device)
{
    static const char *const channels[] = {"temperature", "hotspot", "memory-temperature", "power",
                                           "clock"};
    json_t *brief = pick(device, "id kind name pci"), *figures = json_object();
    json_t *facts =
        pick(json_object_get(device, "facts"),
             "driver driver_version vbios microcode opencl_version memory_bytes cpu_count governor "
             "default_power_limit_w outside_job");
    char workloads[256] = "";
    FOR_EACH_ITEM (workload, json_object_get(device, "workloads")) {
        add_figure(figures, text_in(workload, "name"), "rate", workload, "rate");
        TEXT_JOIN(workloads, ", ", "%s (%s)", text_in(workload, "name"),
                  text_in(workload, "variant"));
    }
    for (int i = 0; i < COUNT_OF(channels); i++) {
        const json_t *channel = item_with(json_object_get(device, "channels"), "name", channels[i]);
        add_figure(figures, channels[i], "at idle", channel, "idle");
        add_figure(figures, channels[i], "under load", channel, "load");
    }
    json_object_update_new(
        brief, json_pack("{so so ss}", "facts", facts, "figures", figures, "workloads", workloads));
    return brief;
}

/* Runs are alike only if they made the same demands. */
static json_t *describe_plan(const json_t *report)
{
    const json_t *plan = json_object_get(report, "plan");
    char text[160];
    double load_s = 0;
    FOR_EACH_ITEM (phase, json_object_get(report, "phases"))
        load_s +=
            text_is(text_in(phase, "kind"), "load") ? fmax(number_in(phase, "duration_s"), 0) : 0;
    TEXT_SET(text, "%s with %s of load", text_in(plan, "name"), text_duration(load_s).text);
    if (number_in(plan, "intensity") < 100)
        TEXT_APPEND(text, " at %g %%", number_in(plan, "intensity"));
    if (number_in(plan, "pulse_s") > 0)
        TEXT_APPEND(text, ", pulsed");
    return json_words(text);
}

static json_t *brief_of(const json_t *report)
{
    const json_t *host = json_object_get(report, "host");
    json_t *brief = pick(report, "verdict headline outcome exit_status"), *devices = json_array(),
           *checks = json_array();
    json_t *facts = pick(host, "kernel os product bios power_source platform_profile");
    json_object_set_new(facts, "heatrun_version", clean(json_object_get(report, "version")));
    FOR_EACH_ITEM (device, json_object_get(report, "devices"))
        if (!text_is(text_in(device, "kind"), "board") &&
            !json_object_get(json_object_get(device, "facts"), "outside_job"))
            json_array_append_new(devices, device_brief(device));
    FOR_EACH_ITEM (check, json_object_get(report, "checks"))
        json_array_append_new(checks,
                              pick(check, is_finding(check) ? "id device status message advice"
                                                            : "id device status"));
    json_object_update_new(brief, json_pack("{so so so so so}", "host",
                                            clean(json_object_get(host, "hostname")), "plan",
                                            describe_plan(report), "facts", facts, "devices",
                                            devices, "checks", checks));
    return brief;
}

static json_t *load_report(const char *path, heatrun_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_REPORT_BYTES) {
        fail(error, "%s: no regular file of at most %d MiB", path, MAX_REPORT_BYTES >> 20);
        return NULL;
    }
    json_error_t cause;
    json_t *report = json_load_file(path, 0, &cause);
    if (!report)
        fail(error, "%s: %s", path, cause.text);
    else if (number_in(report, "schema") != REPORT_SCHEMA ||
             !json_is_array(json_object_get(report, "devices")) ||
             text_index(text_in(report, "verdict"), status_names, STATUS_COUNT) < STATUS_PASS ||
             text_is(text_in(report, "mode"), "devices"))
        fail(error, "%s: not a run's report of schema %d", path, REPORT_SCHEMA);
    else
        return report;
    json_decref(report);
    return NULL;
}

static json_t *brief_read(const char *folder)
{
    heatrun_error problem = {""};
    struct path path =
        text_ends(folder, ".json") ? path_of("%s", folder) : path_of("%s/report.json", folder);
    bool has_report = text_ends(folder, ".json") || path_exists(folder, "report.json");
    json_t *report = has_report ? load_report(path.text, &problem) : NULL;
    /* An unfinished run has only its journal. */
    heatrun_report *replayed = has_report ? NULL : heatrun_report_open(folder, &problem);
    json_t *brief = report || replayed ? brief_of(report ? report : replayed->root) : json_object();
    char name[sizeof path.text];
    json_object_set_new(brief, "folder", json_words(TEXT_COPY(name, folder)));
    json_object_set_new(brief, "problem", json_words(problem.message));
    json_decref(report);
    heatrun_report_free(replayed);
    return brief;
}

struct reading_list {
    const char *const *folders;
    size_t count;
    json_t *briefs;
    atomic_size_t next;
    pthread_mutex_t lock;
};

static void *read_briefs(void *argument)
{
    IN_C_LOCALE;
    struct reading_list *list = argument;
    for (size_t i; (i = list->next++) < list->count;) {
        json_t *brief = brief_read(list->folders[i]);
        pthread_mutex_lock(&list->lock);
        json_array_set_new(list->briefs, i, brief);
        pthread_mutex_unlock(&list->lock);
    }
    return NULL;
}

/* Parsing is nearly all of a comparison's time, so it is shared among the CPUs. */
json_t *briefs_read(const char *const *folders, size_t count)
{
    struct reading_list list = {folders, count, json_array(), .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list.briefs, json_object());
    struct index_set cpus = allowed_cpus();
    pthread_t helpers[MAX_HELPERS];
    int started = 0;
    while (started < MAX_HELPERS && started + 1 < index_set_count(&cpus) &&
           thread_start(&helpers[started], read_briefs, &list) == 0)
        started++;
    read_briefs(&list);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    return list.briefs;
}
