/* Devices that stand out among like ones, by median and median absolute deviation (MAD). */
#include "core/numbers.h"
#include "harness/fleet/fleet.h"
#include "harness/report/prose.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_PEERS = 3 };

/* For a normal spread. */
static const double deviations_per_mad = 1.4826;

/* However tight a fleet is, a difference counts only from the size at which it matters. */
static const struct rule {
    const char *title_end;
    double direction;
    double least_share, least_amount;
    const char *advice;
} rules[] = {
    {" rate", -1, 0.05, 0,
     "It is slower than its peers. Read its throttle, full-load and link checks, and swap slots to "
     "tell the card from its place."},
    {"temperature under load", +1, 0, 8,
     "It runs hotter than its peers. Check its airflow, its cooler and the inlet temperature."},
    {"hotspot under load", +1, 0, 10,
     "It runs hotter than its peers. Check its cooler's mounting and paste."},
    {"power under load", -1, 0.1, 5,
     "It draws less than its peers. Check its power limit and its clocks."},
    {"power at idle", +1, 0.5, 15, "It idles higher than its peers. Read its idles-down check."},
};

static const struct rule *rule_for(const char *title)
{
    for (int i = 0; i < COUNT_OF(rules); i++)
        if (text_ends(title, rules[i].title_end))
            return &rules[i];
    return NULL;
}

static void join_groups(json_t *groups, json_t *run, json_t *device)
{
    const char *title;
    json_t *figure;
    json_object_foreach (json_object_get(device, "figures"), title, figure) {
        char key[1024];
        if (!rule_for(title))
            continue;
        TEXT_SET(key, "%s|%s|%s|%g|%s|%s", text_in(device, "kind"), text_in(device, "name"),
                 text_in(device, "workloads"),
                 number_in(json_object_get(device, "facts"), "cpu_count"), text_in(run, "plan"),
                 title);
        if (!json_object_get(groups, key))
            json_object_set_new(groups, key,
                                json_pack("{ss sO s[]}", "title", title, "unit",
                                          json_object_get(figure, "unit"), "members"));
        json_array_append_new(json_object_get(json_object_get(groups, key), "members"),
                              json_pack("[OOO]", json_object_get(figure, "value"), run, device));
    }
}

static struct short_text amount_text(double value, const char *unit)
{
    struct short_text out;
    TEXT_SET(out.text, "%s %s", figure_text(value).text, unit);
    return text_ends(unit, "/s") ? text_scaled(value, unit) : out;
}

static void judge_group(struct fleet *fleet, const json_t *group)
{
    json_t *members = json_object_get(group, "members");
    const char *title = text_in(group, "title"), *unit = text_in(group, "unit");
    const struct rule *rule = rule_for(title);
    int count = (int)json_array_size(members);
    double *values = rule && count >= FEWEST_PEERS ? calloc((size_t)count, sizeof *values) : NULL;
    if (!values)
        return;
    FOR_EACH_ITEM (member, members)
        values[member_index] = number_at(member, 0);
    double median = median_of(values, count);
    for (int i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    double mad = median_of(values, count);
    free(values);
    /* The largest of n healthy values lies about sqrt(2 ln n) deviations out. */
    double deviations = fmax(3.5, sqrt(2 * log(count)) + 0.2);
    double tolerance = fmax(deviations * deviations_per_mad * mad,
                            fmax(rule->least_share * median, rule->least_amount));
    FOR_EACH_ITEM (member, members) {
        double value = number_at(member, 0);
        if ((value - median) * rule->direction > tolerance)
            fleet_note(fleet, STATUS_WARN, "outlier", json_array_get(member, 1),
                       json_array_get(member, 2), rule->advice,
                       "%s is %s; the median of %d like devices is %s (MAD %s)", title,
                       amount_text(value, unit).text, count, amount_text(median, unit).text,
                       amount_text(mad, unit).text);
    }
}

void find_outliers(struct fleet *fleet)
{
    json_t *groups = json_object(), *group;
    FOR_EACH_ITEM (run, fleet->runs)
        FOR_EACH_ITEM (device, text_is(text_in(run, "outcome"), "complete")
                                   ? json_object_get(run, "devices")
                                   : NULL)
            join_groups(groups, run, device);
    const char *key;
    json_object_foreach (groups, key, group)
        judge_group(fleet, group);
    json_decref(groups);
}
