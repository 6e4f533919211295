/* What a host's threads and the run's own thread share. */
#pragma once

#include "harness/ledger/ledger.h"
#include "harness/plan/options.h"
#include "harness/record/archive.h"
#include "harness/run/layer_pipe.h"

#include <pthread.h>
#include <stdatomic.h>

struct heatrun_run {
    struct heatrun_options options;
    struct plan plan; /* as drafted, and then as fitted by the supervisor */
    bool is_replay;
    pthread_t thread;
    int news_fd, stop_fd;
    atomic_bool must_stop;
    _Atomic heatrun_state state;
    struct layer_pipe layer;

    /* Held only for computation, never across I/O or a call to the host. */
    pthread_mutex_t lock;
    pthread_cond_t sampled;
    double origin_s; /* the monotonic time at which the records' time is 0 */
    struct ledger *ledger;
    struct archive *archive;
    struct archive_status stored;
    heatrun_error refusal;
    char activity[96]; /* what is being waited for */
};

/* Seconds since the header. */
double run_time_s(const struct heatrun_run *run);
/* Opens the ledger with this header. These two take over the JSON. */
bool run_begin(struct heatrun_run *run, json_t *header);
void run_record(struct heatrun_run *run, json_t *record);
void run_set_state(struct heatrun_run *run, heatrun_state state);
PRINTF_LIKE(2) void run_set_activity(struct heatrun_run *run, const char *format, ...);

/* The two bodies of a run's thread. */
void supervise(struct heatrun_run *run);
void replay(struct heatrun_run *run);
