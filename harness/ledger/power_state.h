/* Whether a GPU is in a low-power state. No single reading proves it: an idle H100 stays in P0, an
 * open context raises its clock, and a power cap lowers a clock under load. */
#pragma once

#include "harness/ledger/figures.h"

enum power_state { POWER_UNKNOWN, POWER_LOW, POWER_HIGH };

/* One sample's readings, or their medians. Each may be NaN. */
struct power_view {
    double power_w, clock_mhz, memory_clock_mhz, pstate, dpm_level, sleep_percent, asleep;
};

struct power_view power_view_latest(const struct ledger *ledger, int device);
struct power_view power_view_over(const struct ledger *ledger, int device,
                                  const struct index_set *phases);
/* "P8, 210 of 2100 MHz, 19 of 320 W" */
void power_view_describe(const struct ledger *ledger, int device, const struct power_view *view,
                         char *out, size_t size);

enum power_state clock_state(const struct ledger *ledger, int device, double clock_mhz);
enum power_state pstate_state(double pstate);
/* For a GPU that has no work. `why`, which may be NULL, is told what is high. */
enum power_state resting_state(const struct ledger *ledger, int device,
                               const struct power_view *view, char *why, size_t size);
