/* Gathers the runs, passes on their own findings, and reaches the fleet's verdict. */
#include "core/c_locale.h"
#include "harness/fleet/fleet.h"
#include "harness/report/report.h"

#include <string.h>
#include <strings.h>

void fleet_note(struct fleet *fleet, enum status status, const char *id, const json_t *run,
                const json_t *device, const char *advice, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    json_array_append_new(fleet->checks, json_pack("{ss so so so so ss ss so}", "id", id, "host",
                                                   json_words(text_in(run, "host")), "folder",
                                                   json_words(text_in(run, "folder")), "device",
                                                   json_words(text_in(device, "id")), "pci",
                                                   json_words(text_in(device, "pci")), "status",
                                                   status_names[status], "message", message,
                                                   "advice", json_words(advice)));
    if (status > fleet->status)
        fleet->status = status;
}

static enum status status_in(const json_t *object, const char *key)
{
    int status = text_index(text_in(object, key), status_names, STATUS_COUNT);
    return status < 0 ? STATUS_INCONCLUSIVE : (enum status)status;
}

/* Warnings stay in each run's own report: a thousand of them would bury the failures. */
static void pass_on_findings(struct fleet *fleet, const json_t *run)
{
    if (text_in(run, "problem")[0]) {
        fleet_note(fleet, STATUS_INCONCLUSIVE, "unreadable", run, NULL,
                   "Copy the run's folder again, or repeat the run.", "%s",
                   text_in(run, "problem"));
        return;
    }
    enum status verdict = status_in(run, "verdict");
    bool is_whole = text_is(text_in(run, "outcome"), "complete");
    size_t noted = json_array_size(fleet->checks);
    FOR_EACH_ITEM (check, json_object_get(run, "checks"))
        if (status_in(check, "status") >= (is_whole ? STATUS_INCONCLUSIVE : STATUS_FAIL))
            fleet_note(fleet, status_in(check, "status"), text_in(check, "id"), run,
                       item_with(json_object_get(run, "devices"), "id", text_in(check, "device")),
                       text_in(check, "advice"), "%s", text_in(check, "message"));
    bool is_unexplained = verdict >= STATUS_INCONCLUSIVE && json_array_size(fleet->checks) == noted;
    if (!is_whole || is_unexplained)
        fleet_note(fleet, is_unexplained ? verdict : STATUS_INCONCLUSIVE,
                   is_whole ? "verdict" : "unfinished", run, NULL, "", "%s: %s",
                   text_in(run, "folder"), text_in(run, "headline"));
    if (verdict > fleet->status)
        fleet->status = verdict;
}

/* Schedulers use short names where a machine may call itself by its full one. */
static bool is_same_host(const char *name, const char *other)
{
    size_t length = strcspn(name, "."), other_length = strcspn(other, ".");
    if (name[length] && other[other_length])
        return strcasecmp(name, other) == 0;
    return length == other_length && strncasecmp(name, other, length) == 0;
}

static int note_missing_hosts(struct fleet *fleet, const char *expected)
{
    int missing = 0;
    for (char host[256]; expected && next_word(&expected, host, sizeof host);) {
        bool has_run = false;
        FOR_EACH_ITEM (run, fleet->runs)
            has_run |= is_same_host(host, text_in(run, "host"));
        if (has_run)
            continue;
        json_t *absent = json_pack("{ss}", "host", host);
        fleet_note(fleet, STATUS_INCONCLUSIVE, "missing", absent, NULL,
                   "The machine may be down, or may have died before its journal was written.",
                   "this host was expected, and has no readable run");
        json_decref(absent);
        missing++;
    }
    return missing;
}

static void write_headline(const struct fleet *fleet, int missing, size_t differences, char *out,
                           size_t size)
{
    int counts[STATUS_COUNT] = {0};
    FOR_EACH_ITEM (run, fleet->runs)
        counts[status_in(run, "verdict")]++;
    char list[160] = "";
    for (int status = STATUS_FAIL; status >= STATUS_NONE; status--)
        if (counts[status] > 0)
            TEXT_JOIN(list, ", ", "%d %s", counts[status],
                      status == STATUS_NONE ? "unreadable" : status_names[status]);
    text_format(out, size, "%zu run%s: %s.", json_array_size(fleet->runs),
                json_array_size(fleet->runs) == 1 ? "" : "s", list[0] ? list : "none");
    if (missing > 0)
        text_append(out, size, " Expected hosts without a run: %d.", missing);
    if (differences > 0)
        text_append(out, size, " Differences that stand out: %zu.", differences);
}

static json_t *list_runs(const struct fleet *fleet)
{
    json_t *runs = json_array();
    FOR_EACH_ITEM (run, fleet->runs)
        json_array_append_new(runs, json_pack("{so so so so}", "folder",
                                              json_words(text_in(run, "folder")), "host",
                                              json_words(text_in(run, "host")), "verdict",
                                              json_words(text_in(run, "verdict")), "problem",
                                              json_words(text_in(run, "problem"))));
    return runs;
}

heatrun_report *heatrun_compare(const char *const *folders, size_t folder_count,
                                const char *expected_hosts, heatrun_error *error)
{
    IN_C_LOCALE;
    if (folder_count == 0) {
        fail(error, "there is no run to compare");
        return NULL;
    }
    struct fleet fleet = {briefs_read(folders, folder_count), json_array(), STATUS_PASS};
    bool are_readable = true, has_strict_warning = false;
    FOR_EACH_ITEM (run, fleet.runs) {
        pass_on_findings(&fleet, run);
        are_readable &= !text_in(run, "problem")[0];
        has_strict_warning |= number_in(run, "exit_status") == 1;
    }
    int missing = note_missing_hosts(&fleet, expected_hosts);
    size_t own_findings = json_array_size(fleet.checks);
    json_t *changes =
        folder_count == 2 && are_readable
            ? list_changes(&fleet, json_array_get(fleet.runs, 0), json_array_get(fleet.runs, 1))
            : NULL;
    find_outliers(&fleet);
    if (folder_count > 2)
        find_oddities(&fleet);
    char headline[320];
    write_headline(&fleet, missing, json_array_size(fleet.checks) - own_findings, headline,
                   sizeof headline);
    json_t *root = json_pack("{si ss ss si ss ss so so so*}", "schema", REPORT_SCHEMA, "verdict",
                             status_names[fleet.status], "headline", headline, "exit_status",
                             verdict_exit_status(fleet.status, has_strict_warning), "version",
                             HEATRUN_VERSION, "mode", "compare", "checks", fleet.checks, "runs",
                             list_runs(&fleet), "changes", changes);
    json_decref(fleet.runs);
    return report_wrap(root, "", error);
}
