/* The text report: the verdict, the figures, then the findings with their advice. */
#include "harness/report/text.h"

#include "harness/report/report.h"
#include "harness/verdict/verdict.h"

static void put_verdict(FILE *stream, const json_t *root)
{
    char lead[48];
    TEXT_SET(lead, "%s  ", upper_case(text_in(root, "verdict")).text);
    put_wrapped(stream, lead, 6, "%s", text_in(root, "headline"));
}

static void put_check(FILE *stream, const json_t *check, bool gives_advice)
{
    char lead[48], place[200] = "";
    static const char *const places[] = {"host", "device", "pci"};
    for (int i = 0; i < COUNT_OF(places); i++)
        if (text_in(check, places[i])[0])
            TEXT_APPEND(place, " %s", text_in(check, places[i]));
    TEXT_SET(lead, "%-4s  ", upper_case(text_in(check, "status")).text);
    put_wrapped(stream, lead, 6, "%s%s: %s", text_in(check, "id"), place,
                text_in(check, "message"));
    if (gives_advice && text_in(check, "advice")[0])
        put_wrapped(stream, "      -> ", 9, "%s", text_in(check, "advice"));
}

/* The worst first. Advice that several findings share is given once. */
static void put_findings(FILE *stream, const json_t *root)
{
    json_t *given = json_object();
    for (int status = STATUS_FAIL; status >= STATUS_WARN; status--) {
        FOR_EACH_ITEM (check, json_object_get(root, "checks")) {
            if (!text_is(text_in(check, "status"), status_names[status]))
                continue;
            if (json_object_size(given) == 0)
                fputc('\n', stream);
            put_check(stream, check, !json_object_get(given, text_in(check, "advice")));
            json_object_set_new(given, text_in(check, "advice"), json_true());
        }
    }
    json_decref(given);
}

/* The answer to the main question deserves its numbers, as long as they fit. */
static void put_power_management(FILE *stream, const json_t *root)
{
    if (item_with(json_object_get(root, "devices"), "id", "gpu1"))
        return;
    FOR_EACH_ITEM (check, json_object_get(root, "checks"))
        if (text_is(text_in(check, "id"), "leaves-low-power") && !is_finding(check))
            put_check(stream, check, false);
}

static void put_changes(FILE *stream, const json_t *root)
{
    if (!json_object_get(root, "changes"))
        return;
    const json_t *runs = json_object_get(root, "runs");
    fprintf(stream, "\nbefore: %s\nafter:  %s\n\n", text_in(json_array_get(runs, 0), "folder"),
            text_in(json_array_get(runs, 1), "folder"));
    FOR_EACH_ITEM (change, json_object_get(root, "changes")) {
        char lead[24];
        TEXT_SET(lead, "%-8s ", text_in(change, "device")[0] ? text_in(change, "device") : "host");
        put_wrapped(stream, lead, 11, "%s", text_in(change, "message"));
    }
    if (json_array_size(json_object_get(root, "changes")) == 0)
        fputs("Nothing changed.\n", stream);
}

bool write_text(const heatrun_report *report, FILE *stream, heatrun_error *error)
{
    (void)error;
    const json_t *root = report->root;
    const char *mode = text_in(root, "mode");
    if (text_is(mode, "devices")) {
        put_inventory(stream, root);
    } else if (text_is(mode, "measure")) {
        put_energy(stream, root);
    } else if (text_is(mode, "compare")) {
        put_verdict(stream, root);
        put_changes(stream, root);
    } else {
        /* Watching an idle machine is no test that could be inconclusive. */
        if (!text_is(mode, "watch") || !text_is(text_in(root, "verdict"), "inconclusive"))
            put_verdict(stream, root);
        put_run_tables(stream, root);
    }
    put_findings(stream, root);
    put_power_management(stream, root);
    return true;
}
