#include "core/tally.h"

#include <math.h>

static void add_duration(struct tally *tally, double ms, uint64_t batches)
{
    struct tally_duration *nearest = &tally->durations[0];
    for (int i = 1; i < tally->duration_count; i++)
        if (fabs(tally->durations[i].ms - ms) < fabs(nearest->ms - ms))
            nearest = &tally->durations[i];
    if (tally->duration_count < TALLY_DURATIONS &&
        (tally->duration_count == 0 || nearest->ms != ms))
        nearest = &tally->durations[tally->duration_count++];
    nearest->ms = fmax(nearest->ms, ms); /* when the table is full, a stall must still show */
    nearest->batches += batches;
}

void tally_add_batch(struct tally *tally, double amount, double duration_s, uint64_t errors)
{
    tally->batches++;
    tally->errors += errors;
    tally->amount += amount;
    double ms = fmax(duration_s * 1e3, 0.1);
    double step_ms = pow(10, floor(log10(ms)) - 1);
    add_duration(tally, round(ms / step_ms) * step_ms, 1);
}

void tally_merge(struct tally *total, const struct tally *more)
{
    total->batches += more->batches;
    total->errors += more->errors;
    total->amount += more->amount;
    total->seconds += more->seconds;
    total->timed_host_s += more->timed_host_s;
    total->timed_device_s += more->timed_device_s;
    for (int i = 0; i < more->duration_count && i < TALLY_DURATIONS; i++)
        add_duration(total, more->durations[i].ms, more->durations[i].batches);
}
