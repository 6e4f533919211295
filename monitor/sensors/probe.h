/* A probe reads one piece of hardware in a thread of its own, so a read that blocks delays no
 * other. */
#pragma once

#include "core/sysfs.h"
#include "core/uplink.h"

struct probe;

struct probe_kind {
    void (*describe)(struct probe *probe); /* adds the channels and sends the facts */
    void (*read)(struct probe *probe);     /* for channels that are not plain files; may be NULL */
    /* Opens or closes a library that would keep the device awake. May be NULL. */
    void (*attend)(struct probe *probe, bool is_attending);
    size_t state_size;
    bool wakes_device; /* so it is not read while the device sleeps, or should */
};

struct probe {
    const struct probe_kind *kind;
    char owner[OWNER_SIZE];
    struct path folder;
    const void *source_data;
    void *state;     /* zeroed, of the kind's size */
    double period_s; /* describe() may lengthen it */
    struct probe_input *inputs;
    int input_count;
    bool is_resting;
};

struct sensor {
    enum role role;
    int rank;         /* see struct channel_offer */
    const char *part; /* tells it from the device's other channels in this role */
    const char *label;
    const char *owner; /* if not the probe's */
    const char *within;
    const char *reason;
    struct temperature_limit limit;
    bool is_per_cpu;
    int cpu;
};

void probes_run(const struct job *job, void (*discover)(void));
void probe_start(const struct probe_kind *kind, const char *owner, const char *folder,
                 const void *source_data);
/* Waits, for a limited time, until each probe has offered its channels and read them. */
void probes_await_descriptions(void);
bool probe_meters_energy(void);

/* Each returns a handle, or NONE. `file` is relative to the probe's folder, and must exist. */
int probe_add(struct probe *probe, struct sensor sensor);
int probe_add_file(struct probe *probe, struct sensor sensor, const char *file, double scale);
/* The rate at which a counter grows. It wraps at `range`, if that is known. */
int probe_add_rate(struct probe *probe, struct sensor sensor, const char *file, double scale,
                   double range);
/* Power from a counter of microjoules, and the counter itself where energy is metered. */
void probe_add_energy(struct probe *probe, struct sensor sensor, const char *file, double range_uj);
/* From read(). A channel that is not set has no reading this time. */
void probe_set(struct probe *probe, int handle, double value);
