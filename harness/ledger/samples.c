/* What one sample adds to the ledger. */
#include "core/numbers.h"
#include "harness/ledger/meter.h"
#include "harness/ledger/power_state.h"

#include <math.h>

/* A hotspot flag this far under the limit is the known false alarm. */
static const double hotspot_confirmation_c = 10;

static double plausible_value(const struct ledger *ledger, int index, const json_t *values)
{
    const struct channel *channel = &ledger->machine.channels[index];
    const struct device *device = &ledger->machine.devices[channel->device];
    double value = number_at(values, (size_t)index);
    int limit = device->main_channel[ROLE_POWER_LIMIT];
    /* An APU's limit can be far below its peaks, but no card sustains twice its own. */
    if ((channel->role == ROLE_POWER || channel->role == ROLE_INSTANT_POWER) && limit != NONE &&
        !fact_is_true(&device->facts, FACT_INTEGRATED) &&
        value > 2 * number_at(values, (size_t)limit) + 20)
        return NAN;
    return role_is_plausible(channel->role, value) ? value : NAN;
}

static void note_change(struct channel_stats *stats, double t_s, bool is_counter)
{
    if (stats->latest == stats->last_known || isnan(stats->last_known))
        return;
    if (is_counter && stats->latest > stats->last_known)
        stats->growth += stats->latest - stats->last_known;
    stats->shortest_change_s = fmin(stats->shortest_change_s, t_s - stats->changed_s);
    stats->changed_s = t_s;
    stats->changes++;
}

static void take_reading(struct ledger *ledger, int index, double t_s, const json_t *values)
{
    const struct channel *channel = &ledger->machine.channels[index];
    struct channel_stats *stats = &ledger->channels[index];
    double raw = number_at(values, (size_t)index);
    double value = stats->latest = plausible_value(ledger, index, values);
    if (!isnan(raw))
        streak_note(&stats->impossible, isnan(value), t_s);
    if (isnan(value)) {
        stats->impossible_readings += !isnan(raw);
        stats->impossible_value = known_or(raw, stats->impossible_value);
        return;
    }
    if (channel->limit.limit_c > 0)
        streak_note(&stats->over_limit, value >= channel->limit.trip_c, t_s);
    note_change(stats, t_s, role_table[channel->role].is_counter);
    stats->last_known = value;
    stats->lowest = value >= stats->lowest ? stats->lowest : value;
    stats->highest = value <= stats->highest ? stats->highest : value;
    stats->readings++;
    trend_add(stats->trend, t_s, value);
    trend_add(stats->recent, t_s, value);
}

static int pool_by_utilization(const struct ledger *ledger, int device)
{
    double percent = latest_utilization(ledger, device);
    if (ledger_latest(ledger, device, ROLE_ASLEEP) > 0 ||
        percent <= ledger->plan.thresholds[IDLE_UTILIZATION])
        return 0;
    return percent >= ledger->plan.thresholds[LOADED_UTILIZATION] ? 1 : NONE;
}

/* The phase whose statistics this sample of the device belongs to, or NONE. */
static int pool_of(const struct ledger *ledger, int index, double t_s)
{
    const struct device *device = &ledger->machine.devices[index];
    const struct device_stats *stats = &ledger->devices[index];
    enum plan_mode mode = ledger->plan.mode;
    if (mode == MODE_LOG || mode == MODE_WATCH)
        return pool_by_utilization(ledger, device->kind == DEVICE_BOARD ? 0 : index);
    if (ledger->phase == NONE || !ledger->is_measuring)
        return NONE;
    if (mode == MODE_METER && ledger->phase == 1 && device->kind == DEVICE_GPU)
        return pool_by_utilization(ledger, index) == 1 ? 1 : NONE;
    bool is_due_for_load = phase_workloads(&ledger->plan.phases[ledger->phase], device)[0];
    return !is_due_for_load || (stats->is_burning && t_s >= stats->warm_s) ? ledger->phase : NONE;
}

static unsigned confirmed_throttle_bits(const struct ledger *ledger, int device)
{
    unsigned bits = (unsigned)ledger_latest(ledger, device, ROLE_THROTTLE);
    int hotspot = ledger->machine.devices[device].main_channel[ROLE_HOTSPOT];
    if (bits & THROTTLE_HOTSPOT_CLAIM && hotspot != NONE &&
        ledger->channels[hotspot].latest >=
            ledger->machine.channels[hotspot].limit.limit_c - hotspot_confirmation_c)
        bits |= THROTTLE_THERMAL;
    return bits & ~(unsigned)THROTTLE_HOTSPOT_CLAIM;
}

static void note_throttling(struct ledger *ledger, int device, double t_s, bool is_loaded)
{
    struct throttling *throttling = &ledger->devices[device].throttling;
    if (isnan(ledger_latest(ledger, device, ROLE_THROTTLE)))
        return;
    unsigned bits = throttling->latest_bits = confirmed_throttle_bits(ledger, device);
    bool is_slowed = bits & THROTTLE_HARMFUL;
    throttling->bits |= bits;
    throttling->flagged_samples += is_slowed;
    trend_add(throttling->trend, t_s, is_slowed);
    if (!is_loaded)
        return;
    throttling->loaded_samples++;
    throttling->slowed_samples += is_slowed;
    throttling->capped_samples += (bits & THROTTLE_POWER_CAP) != 0;
    histogram_add(is_slowed ? &throttling->slowed_clock : &throttling->free_clock,
                  ledger_latest(ledger, device, ROLE_CLOCK), 1, FINE_BINS);
    if (is_slowed) {
        histogram_add(&throttling->slowed_power, ledger_latest(ledger, device, ROLE_POWER), 1,
                      FINE_BINS);
        histogram_add(&throttling->slowed_temperature,
                      ledger_latest(ledger, device, ROLE_TEMPERATURE), 1, FINE_BINS);
    }
}

/* Without a load of heatrun's own, utilisation says when one begins and ends. */
static void follow_foreign_load(struct device_stats *stats, int pool, double t_s)
{
    if (pool == 1) {
        stats->first_load_s = known_or(stats->first_load_s, t_s);
        stats->unloaded_s = stats->returned_s = NAN;
    } else if (pool == 0 && !isnan(stats->first_load_s)) {
        stats->unloaded_s = known_or(stats->unloaded_s, t_s);
    }
}

static void note_power_state(struct ledger *ledger, int device, double t_s)
{
    struct device_stats *stats = &ledger->devices[device];
    struct power_view view = power_view_latest(ledger, device);
    enum power_state state = resting_state(ledger, device, &view, NULL, 0);
    streak_note(&stats->low, state == POWER_LOW, t_s);
    streak_note(&stats->high, state == POWER_HIGH && ledger->phase != 0, t_s);
    struct index_set idle = idle_phases(ledger);
    /* One that slept before the load is back only when it sleeps again. */
    if (!isnan(stats->unloaded_s) && isnan(stats->returned_s) && state == POWER_LOW &&
        (view.asleep > 0 || !(ledger_median(ledger, device, ROLE_ASLEEP, &idle) > 0)))
        stats->returned_s = t_s;
    stats->cooling_samples +=
        ledger->phase != NONE && ledger->plan.phases[ledger->phase].kind == PHASE_COOLDOWN;

    double after_s = t_s - stats->first_load_s;
    bool is_due =
        stats->ramp_count == 0 || after_s - stats->ramp[stats->ramp_count - 1].after_s >= 0.09;
    if (after_s >= 0 && is_due && stats->ramp_count < RAMP_POINTS)
        stats->ramp[stats->ramp_count++] =
            (struct ramp_point){after_s, view.power_w, view.clock_mhz};
}

/* Readings may be missing by design while a GPU sleeps, or is left alone so that it can. */
static bool is_expected_to_read(const struct ledger *ledger, int device)
{
    return ledger->devices[device].is_burning ||
           (!fact_is_true(&ledger->machine.devices[device].facts, FACT_SHOULD_SLEEP) &&
            !(ledger_latest(ledger, device, ROLE_ASLEEP) > 0));
}

void ledger_apply_sample(struct ledger *ledger, double t_s, const json_t *values)
{
    const struct machine *machine = &ledger->machine;
    if (json_array_size(values) != (size_t)machine->channel_count)
        return;
    for (int i = 0; i < machine->channel_count; i++)
        take_reading(ledger, i, t_s, values);

    int pools[MAX_DEVICES];
    bool should_read[MAX_DEVICES];
    for (int device = 0; device < machine->device_count; device++) {
        int pool = pools[device] = pool_of(ledger, device, t_s);
        should_read[device] = is_expected_to_read(ledger, device);
        note_throttling(ledger, device, t_s, pool != NONE && phase_loads(ledger, pool, device));
        if (ledger->plan.mode != MODE_BURN)
            follow_foreign_load(&ledger->devices[device], pool, t_s);
        if (machine->devices[device].kind == DEVICE_GPU)
            note_power_state(ledger, device, t_s);
    }
    for (int i = 0; i < machine->channel_count; i++) {
        const struct channel *channel = &machine->channels[i];
        struct channel_stats *stats = &ledger->channels[i];
        int pool = pools[channel->device];
        streak_note(&stats->unusable,
                    isnan(stats->latest) && stats->readings > 0 && should_read[channel->device],
                    t_s);
        if (pool != NONE && !role_table[channel->role].is_counter)
            histogram_add(&stats->by_phase[pool], stats->latest, 1,
                          channel->is_main ? FINE_BINS : COARSE_BINS);
    }
    if (ledger->meter)
        meter_sample(ledger->meter, ledger, t_s);
    ledger->sample_s = t_s;
    ledger->samples++;
}
