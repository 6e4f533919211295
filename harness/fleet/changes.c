/* What differs between two runs. */
#include "harness/fleet/fleet.h"
#include "harness/report/prose.h"

#include <math.h>

static const char unlike_advice[] =
    "The figures differ for that reason too. Repeat one run like the other.";

PRINTF_LIKE(6)
static void add_change(json_t *changes, const char *device, const char *what, const json_t *before,
                       const json_t *after, const char *format, ...)
{
    char message[800];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    json_array_append_new(changes,
                          json_pack("{so ss sO? sO? ss}", "device", json_words(device), "what",
                                    what, "before", before, "after", after, "message", message));
}

static void compare_facts(json_t *changes, const char *device, json_t *before, json_t *after)
{
    json_t *all = json_copy(before), *value;
    json_object_update(all, after);
    const char *key;
    json_object_foreach (all, key, value) {
        const json_t *old = json_object_get(before, key), *new = json_object_get(after, key);
        if (!json_equal(old, new))
            add_change(changes, device, key, old, new, "%s: %s -> %s", fact_title(key).text,
                       fact_words(key, old).text, fact_words(key, new).text);
    }
    json_decref(all);
}

static void compare_figures(json_t *changes, const char *device, json_t *before,
                            const json_t *after)
{
    const char *title;
    json_t *figure;
    json_object_foreach (before, title, figure) {
        const json_t *old = json_object_get(figure, "value"),
                     *new = json_object_get(json_object_get(after, title), "value");
        double from = number_of(old), to = number_of(new);
        const char *unit = text_in(figure, "unit");
        if (from == to)
            continue;
        if (text_ends(title, "rate"))
            add_change(changes, device, title, old, new, "%s: %s -> %s (%s %%)", title,
                       scaled_text(from, unit).text, scaled_text(to, unit).text,
                       delta_text(round(1000 * (to / from - 1)) / 10).text);
        else
            add_change(changes, device, title, old, new, "%s: %s -> %s %s (%s)", title,
                       figure_text(from).text, figure_text(to).text, unit,
                       delta_text(to - from).text);
    }
}

static void compare_checks(json_t *changes, const json_t *before, const json_t *after)
{
    FOR_EACH_ITEM (old, json_object_get(before, "checks"))
        FOR_EACH_ITEM (new, json_object_get(after, "checks"))
            if (text_is(text_in(old, "id"), text_in(new, "id")) &&
                text_is(text_in(old, "device"), text_in(new, "device")) &&
                !text_is(text_in(old, "status"), text_in(new, "status")))
                add_change(changes, text_in(new, "device"), text_in(new, "id"),
                           json_object_get(old, "status"), json_object_get(new, "status"),
                           "check %s: %s -> %s", text_in(new, "id"), text_in(old, "status"),
                           text_in(new, "status"));
}

/* On one machine a card keeps its address, while a missing one shifts the others' numbers. */
static json_t *counterpart(const json_t *device, const json_t *run, bool is_same_host)
{
    const char *key = is_same_host && text_in(device, "pci")[0] ? "pci" : "id";
    return item_with(json_object_get(run, "devices"), key, text_in(device, key));
}

static void warn_if_unlike(struct fleet *fleet, const json_t *run, const json_t *device,
                           const char *what, const char *before, const char *after)
{
    if (!text_is(before, after))
        fleet_note(fleet, STATUS_WARN, "comparable", run, device, unlike_advice,
                   "the runs differ in %s: %s, then %s", what, before[0] ? before : "none",
                   after[0] ? after : "none");
}

json_t *list_changes(struct fleet *fleet, const json_t *before, const json_t *after)
{
    json_t *changes = json_array(), *old_facts = json_object_get(before, "facts"),
           *new_facts = json_object_get(after, "facts");
    bool is_same_host = text_is(text_in(before, "host"), text_in(after, "host"));
    warn_if_unlike(fleet, after, NULL, "preset", text_in(before, "plan"), text_in(after, "plan"));
    warn_if_unlike(fleet, after, NULL, "power source", text_in(old_facts, "power_source"),
                   text_in(new_facts, "power_source"));
    compare_facts(changes, "", old_facts, new_facts);
    FOR_EACH_ITEM (old, json_object_get(before, "devices")) {
        const json_t *new = counterpart(old, after, is_same_host);
        if (!new) {
            fleet_note(fleet, STATUS_WARN, "inventory", before, old, "",
                       "%s is in the first run only", text_in(old, "name"));
            continue;
        }
        const char *id = text_in(new, "id");
        warn_if_unlike(fleet, after, new, "device", text_in(old, "name"), text_in(new, "name"));
        warn_if_unlike(fleet, after, new, "workload", text_in(old, "workloads"),
                       text_in(new, "workloads"));
        compare_facts(changes, id, json_object_get(old, "facts"), json_object_get(new, "facts"));
        compare_figures(changes, id, json_object_get(old, "figures"),
                        json_object_get(new, "figures"));
    }
    FOR_EACH_ITEM (new, json_object_get(after, "devices"))
        if (!counterpart(new, before, is_same_host))
            fleet_note(fleet, STATUS_WARN, "inventory", after, new, "",
                       "%s is in the second run only", text_in(new, "name"));
    compare_checks(changes, before, after);
    return changes;
}
