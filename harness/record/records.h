/* The records that follow the header. Times are seconds since the run began. */
#pragma once

#include "core/protocol.h"
#include "harness/record/json.h"

enum outcome { OUTCOME_COMPLETE, OUTCOME_STOPPED, OUTCOME_ABRUPT, OUTCOME_RUNNING, OUTCOME_COUNT };

/* A span's fields, by position. */
enum {
    SPAN_KIND,
    SPAN_DEVICE,
    SPAN_PID,
    SPAN_QUEUE,
    SPAN_NAME,
    SPAN_QUEUED,
    SPAN_SUBMITTED,
    SPAN_STARTED,
    SPAN_ENDED,
    SPAN_AMOUNT
};
/* A tally's. */
enum {
    WORK_DEVICE,
    WORK_BATCHES,
    WORK_ERRORS,
    WORK_AMOUNT,
    WORK_SECONDS,
    WORK_HOST_S,
    WORK_DEVICE_S,
    WORK_DURATIONS
};

extern const char *const outcome_names[OUTCOME_COUNT];
extern const char *const fault_kind_names[FAULT_KIND_COUNT];
extern const char *const span_kind_names[SPAN_KIND_COUNT];

/* Quantises the values to their roles' decimals, or to three if `is_exact`. */
json_t *record_sample(double t_s, const struct machine *machine, const double *values,
                      bool is_exact);
json_t *record_phase(double t_s, int phase, bool is_measuring);
json_t *record_load(double t_s, int device, const char *workload,
                    const struct load_description *load);
json_t *record_unload(double t_s, int device);
/* These two take over a list of the items below. */
json_t *record_work(double t_s, json_t *tallies);
json_t *record_spans(double t_s, json_t *spans);
json_t *tally_item(int device, const struct tally *tally);
json_t *span_item(int device, const struct span *span, double origin_s);
json_t *record_mismatch(double t_s, int device, const struct mismatch *mismatch);
json_t *record_fault(double t_s, int device, enum fault_kind kind, const char *text);
json_t *record_core_rates(double t_s, int device, const struct core_rates_message *rates);
json_t *record_fact(double t_s, int device, enum fact fact, const struct fact_value *value);
/* The supervisor, or the whole system, was suspended. */
json_t *record_gap(double t_s, double length_s);
json_t *record_region(double t_s, const char *name, bool begins);
json_t *record_end(double t_s, enum outcome outcome, const char *reason);
