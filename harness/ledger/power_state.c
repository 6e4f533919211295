#include "harness/ledger/power_state.h"

#include "core/numbers.h"

#include <math.h>

/* HBM runs at one fixed clock, which NVML gives as less than this. GDDR's top clock is more. */
static const double fastest_hbm_mhz = 4500;
/* Where no limit is known: more than any graphics card needs at idle with its memory slowed. */
static const double idle_memory_power_w = 25;

struct power_view power_view_latest(const struct ledger *ledger, int device)
{
    return (struct power_view){
        ledger_latest(ledger, device, ROLE_POWER),
        ledger_latest(ledger, device, ROLE_CLOCK),
        ledger_latest(ledger, device, ROLE_MEMORY_CLOCK),
        ledger_latest(ledger, device, ROLE_PSTATE),
        ledger_latest(ledger, device, ROLE_DPM_LEVEL),
        ledger_latest(ledger, device, ROLE_SLEEP_RESIDENCY),
        ledger_latest(ledger, device, ROLE_ASLEEP),
    };
}

struct power_view power_view_over(const struct ledger *ledger, int device,
                                  const struct index_set *phases)
{
    return (struct power_view){
        ledger_median(ledger, device, ROLE_POWER, phases),
        ledger_median(ledger, device, ROLE_CLOCK, phases),
        ledger_median(ledger, device, ROLE_MEMORY_CLOCK, phases),
        ledger_median(ledger, device, ROLE_PSTATE, phases),
        ledger_median(ledger, device, ROLE_DPM_LEVEL, phases),
        ledger_median(ledger, device, ROLE_SLEEP_RESIDENCY, phases),
        ledger_median(ledger, device, ROLE_ASLEEP, phases),
    };
}

static void describe_share(char *out, size_t size, double value, double top, const char *unit)
{
    if (!isnan(value) && !isnan(top))
        text_join(out, size, ", ", "%.0f of %.0f %s", value, top, unit);
    else if (!isnan(value))
        text_join(out, size, ", ", "%.0f %s", value, unit);
}

void power_view_describe(const struct ledger *ledger, int device, const struct power_view *view,
                         char *out, size_t size)
{
    text_format(out, size, "%s", view->asleep > 0 ? "asleep" : "");
    if (view->asleep > 0)
        return;
    if (!isnan(view->pstate))
        text_join(out, size, ", ", "P%.0f", view->pstate);
    if (!isnan(view->dpm_level))
        text_join(out, size, ", ", "DPM level %.0f", view->dpm_level);
    describe_share(out, size, view->clock_mhz,
                   fact_number(&ledger->machine.devices[device].facts, FACT_CLOCK_MAX_MHZ), "MHz");
    describe_share(out, size, view->power_w, power_limit_w(ledger, device), "W");
    if (!isnan(view->sleep_percent))
        text_join(out, size, ", ", "%.0f %% in RC6", view->sleep_percent);
}

enum power_state clock_state(const struct ledger *ledger, int device, double clock_mhz)
{
    const struct facts *facts = &ledger->machine.devices[device].facts;
    const double *thresholds = ledger->plan.thresholds;
    double lowest_mhz = fact_number(facts, FACT_CLOCK_MIN_MHZ),
           top_mhz = fact_number(facts, FACT_CLOCK_MAX_MHZ);
    if (isnan(clock_mhz))
        return POWER_UNKNOWN;
    /* Small integrated GPUs do top out at a few hundred MHz. */
    if (!fact_is_true(facts, FACT_INTEGRATED) && clock_mhz <= thresholds[LOW_CLOCK_MHZ])
        return POWER_LOW;
    if (top_mhz < 1.3 * lowest_mhz)
        return POWER_UNKNOWN; /* it has only one speed */
    if (clock_mhz <= 1.1 * lowest_mhz || clock_mhz <= thresholds[LOW_CLOCK_SHARE] * top_mhz)
        return POWER_LOW;
    return POWER_HIGH;
}

enum power_state pstate_state(double pstate)
{
    return pstate >= 5 ? POWER_LOW : pstate >= 0 ? POWER_HIGH : POWER_UNKNOWN;
}

static bool is_memory_held_high(const struct ledger *ledger, int device,
                                const struct power_view *view)
{
    const struct device *gpu = &ledger->machine.devices[device];
    int channel = gpu->main_channel[ROLE_MEMORY_CLOCK];
    if (channel == NONE)
        return false;
    const struct channel_stats *seen = &ledger->channels[channel];
    double top_mhz = fmax(fact_number(&gpu->facts, FACT_MEMORY_CLOCK_MAX_MHZ), seen->highest);
    double lowest_mhz = fmin(fact_number(&gpu->facts, FACT_MEMORY_CLOCK_MIN_MHZ), seen->lowest);
    bool can_go_lower = lowest_mhz < top_mhz / 2 || top_mhz > fastest_hbm_mhz;
    double tolerated_w =
        known_or(ledger->plan.thresholds[IDLE_MEMORY_POWER_SHARE] * power_limit_w(ledger, device),
                 idle_memory_power_w);
    return can_go_lower && view->memory_clock_mhz >= 0.9 * top_mhz && view->power_w > tolerated_w;
}

enum power_state resting_state(const struct ledger *ledger, int device,
                               const struct power_view *view, char *why, size_t size)
{
    const struct facts *facts = &ledger->machine.devices[device].facts;
    bool is_card = !fact_is_true(facts, FACT_INTEGRATED);
    if (view->asleep > 0 || view->sleep_percent >= 50)
        return POWER_LOW;
    double power_share = is_card ? view->power_w / power_limit_w(ledger, device) : NAN;
    enum power_state clock = clock_state(ledger, device, view->clock_mhz);
    const char *cause = NULL;
    if (clock == POWER_HIGH && pstate_state(view->pstate) != POWER_LOW)
        cause = "its clock stays high";
    else if (power_share > ledger->plan.thresholds[IDLE_POWER_SHARE])
        cause = "its power stays high";
    else if (is_card && is_memory_held_high(ledger, device, view))
        cause = "its memory clock stays at the maximum";
    if (cause && why)
        text_format(why, size, "%s", cause);
    if (cause)
        return POWER_HIGH;
    bool is_low =
        clock == POWER_LOW || pstate_state(view->pstate) == POWER_LOW || !isnan(power_share);
    return is_low ? POWER_LOW : POWER_UNKNOWN;
}
