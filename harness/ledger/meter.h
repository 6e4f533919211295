/* Energy on each power rail, and each named region's share of it. */
#pragma once

#include "harness/ledger/figures.h"

enum { MAX_REGIONS = 256, MAX_RAILS = 256, TIMELINE_POINTS = 8192 };

struct rail {
    int channel;
    int counter;      /* the matching energy channel, or NONE */
    int instant;      /* the quickest power channel */
    double counted_j; /* the counter's last reading */
    double sampled_j; /* the integral of `instant` */
};

struct rail_use {
    double joules, metered_s, peak_w;
    double busy_joules, busy_s; /* while the rail's GPU had work */
};

struct region {
    char name[64];
    double calls, seconds;
    bool is_open;
    double since_s;   /* open and not yet accounted for from here */
    double pending_s; /* closed since the last sample */
    struct rail_use uses[MAX_RAILS];
    double busy_s[MAX_DEVICES];
};

/* A device's energy over time. When full it forgets every other point. */
struct timeline {
    struct timeline_point {
        double t_s, joules;
    } points[TIMELINE_POINTS];
    int count;
    double spacing_s;
};

struct meter {
    struct rail rails[MAX_RAILS];
    int rail_count;
    struct region *regions[MAX_REGIONS];
    int region_count;
    struct timeline *timelines[MAX_DEVICES];
    double sample_s;
};

struct meter *meter_new(const struct machine *machine);
void meter_free(struct meter *meter);
struct region *meter_region(const struct meter *meter, const char *name);
void meter_mark(struct meter *meter, const char *name, bool begins, double t_s);
void meter_sample(struct meter *meter, const struct ledger *ledger, double t_s);
/* NaN if the device's power was not sampled over that time. */
double meter_mean_power_w(const struct meter *meter, int device, double from_s, double to_s);
