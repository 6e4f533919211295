/* Verified batches, summed. */
#pragma once

#include <stdint.h>

enum { TALLY_DURATIONS = 24 };

struct tally {
    uint64_t batches;
    uint64_t errors;
    double amount;  /* floating-point operations or bytes */
    double seconds; /* on the host's clock */
    /* The batches that ran back to back, timed by both clocks. */
    double timed_host_s, timed_device_s;
    int duration_count;
    struct tally_duration {
        double ms; /* to two significant digits */
        uint64_t batches;
    } durations[TALLY_DURATIONS];
};

void tally_add_batch(struct tally *tally, double amount, double duration_s, uint64_t errors);
void tally_merge(struct tally *total, const struct tally *more);
