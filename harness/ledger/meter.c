#include "harness/ledger/meter.h"

#include "core/numbers.h"
#include "core/sysfs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct meter *meter_new(const struct machine *machine)
{
    struct meter *meter = calloc(1, sizeof *meter);
    for (int i = 0; meter && i < machine->channel_count && meter->rail_count < MAX_RAILS; i++) {
        const struct channel *channel = &machine->channels[i];
        if (channel->role != ROLE_POWER)
            continue;
        int instant = machine->devices[channel->device].main_channel[ROLE_INSTANT_POWER];
        /* "power-dram" is counted by "energy-dram". */
        const char *part = channel->name + strlen(role_table[ROLE_POWER].name);
        meter->rails[meter->rail_count++] = (struct rail){
            .channel = i,
            .counter =
                machine_find_channel(machine, channel->device, path_of("energy%s", part).text),
            .instant = channel->is_main && instant != NONE ? instant : i,
            .counted_j = NAN,
        };
        if (channel->is_main && !meter->timelines[channel->device])
            meter->timelines[channel->device] = calloc(1, sizeof(struct timeline));
    }
    return meter;
}

void meter_free(struct meter *meter)
{
    for (int i = 0; meter && i < meter->region_count; i++)
        free(meter->regions[i]);
    for (int i = 0; meter && i < MAX_DEVICES; i++)
        free(meter->timelines[i]);
    free(meter);
}

struct region *meter_region(const struct meter *meter, const char *name)
{
    for (int i = 0; i < meter->region_count; i++)
        if (text_is(meter->regions[i]->name, name))
            return meter->regions[i];
    return NULL;
}

void meter_mark(struct meter *meter, const char *name, bool begins, double t_s)
{
    char safe_name[64];
    struct region *region = meter_region(meter, TEXT_COPY(safe_name, name));
    if (!region && begins && meter->region_count < MAX_REGIONS &&
        (region = calloc(1, sizeof *region))) {
        TEXT_COPY(region->name, safe_name);
        meter->regions[meter->region_count++] = region;
    }
    if (!region || region->is_open == begins)
        return;
    region->is_open = begins;
    region->calls += begins;
    region->pending_s += begins ? 0 : fmax(t_s - region->since_s, 0);
    region->since_s = t_s;
}

static void extend_timeline(struct timeline *timeline, double t_s, double joules)
{
    if (timeline->count == TIMELINE_POINTS) {
        timeline->count /= 2;
        for (size_t i = 0; i < TIMELINE_POINTS / 2; i++)
            timeline->points[i] = timeline->points[2 * i];
        timeline->spacing_s = (t_s - timeline->points[0].t_s) / timeline->count;
    }
    /* The newest point is provisional until it lies far enough from the one before. */
    int count = timeline->count;
    if (count >= 2 &&
        timeline->points[count - 1].t_s - timeline->points[count - 2].t_s < timeline->spacing_s)
        timeline->count--;
    timeline->points[timeline->count++] = (struct timeline_point){t_s, joules};
}

/* The joules since the last sample, from the counter if there is one; NaN if unknown. */
static double advance_rail(struct meter *meter, struct rail *rail, const struct ledger *ledger,
                           double t_s)
{
    const struct channel *channel = &ledger->machine.channels[rail->channel];
    double joules = ledger->channels[rail->instant].latest * (t_s - meter->sample_s);
    rail->sampled_j += known_or(joules, 0);
    if (channel->is_main && meter->timelines[channel->device] && !isnan(joules))
        extend_timeline(meter->timelines[channel->device], t_s, rail->sampled_j);
    if (rail->counter == NONE)
        return joules;
    double counter_j = ledger->channels[rail->counter].latest,
           growth_j = counter_j - rail->counted_j;
    rail->counted_j = known_or(counter_j, rail->counted_j);
    return growth_j >= 0 && ledger->channels[rail->channel].readings > 0 ? growth_j : NAN;
}

static bool is_busy(const struct ledger *ledger, int device)
{
    return ledger->machine.devices[device].kind == DEVICE_GPU &&
           latest_utilization(ledger, device) > ledger->plan.thresholds[IDLE_UTILIZATION];
}

static void charge(struct region *region, const struct meter *meter, const struct ledger *ledger,
                   const double *joules, double t_s)
{
    double seconds = region->pending_s + (region->is_open ? fmax(t_s - region->since_s, 0) : 0);
    double share = fmin(seconds / (t_s - meter->sample_s), 1);
    region->pending_s = 0;
    region->since_s = fmax(region->since_s, t_s);
    region->seconds += seconds;
    for (int device = 0; device < ledger->machine.device_count; device++)
        region->busy_s[device] += is_busy(ledger, device) ? seconds : 0;
    for (int i = 0; i < meter->rail_count && seconds > 0; i++) {
        struct rail_use *use = &region->uses[i];
        if (isnan(joules[i]))
            continue;
        use->joules += joules[i] * share;
        use->metered_s += seconds;
        use->peak_w = fmax(use->peak_w, ledger->channels[meter->rails[i].instant].latest);
        if (is_busy(ledger, ledger->machine.channels[meter->rails[i].channel].device)) {
            use->busy_joules += joules[i] * share;
            use->busy_s += seconds;
        }
    }
}

void meter_sample(struct meter *meter, const struct ledger *ledger, double t_s)
{
    double joules[MAX_RAILS];
    if (t_s <= meter->sample_s)
        return;
    for (int i = 0; i < meter->rail_count; i++)
        joules[i] = advance_rail(meter, &meter->rails[i], ledger, t_s);
    for (int i = 0; i < meter->region_count; i++)
        charge(meter->regions[i], meter, ledger, joules, t_s);
    meter->sample_s = t_s;
}

static double joules_at(const struct timeline *timeline, double t_s)
{
    const struct timeline_point *points = timeline->points;
    int low = 0, high = timeline->count - 1;
    if (high < 1 || t_s < points[0].t_s || t_s > points[high].t_s)
        return NAN;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(points[middle].t_s <= t_s ? &low : &high) = middle;
    }
    double share = (t_s - points[low].t_s) / (points[high].t_s - points[low].t_s);
    return points[low].joules + share * (points[high].joules - points[low].joules);
}

double meter_mean_power_w(const struct meter *meter, int device, double from_s, double to_s)
{
    const struct timeline *timeline = device == NONE ? NULL : meter->timelines[device];
    if (!timeline || to_s - from_s < 2 * timeline->spacing_s)
        return NAN;
    return (joules_at(timeline, to_s) - joules_at(timeline, from_s)) / (to_s - from_s);
}
