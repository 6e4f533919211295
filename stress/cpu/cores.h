/* Measurements of single cores. */
#pragma once

#include "core/protocol.h"

/* The calling core's real clock, from a chain of dependent one-cycle additions. */
double measure_clock_mhz(void);

struct core_rate {
    int cpu;
    double rate; /* work for each second of the thread's own CPU time */
};

/* Compares each core with those of its kind that share their core with as many loaded threads.
 * False if no kind has enough members. */
bool find_slowest_core(const struct core_rate *rates, int count, const struct index_set *loaded,
                       struct core_rates_message *slowest);
