/* The life of one batch: submitted, awaited, verified. */
#pragma once

#include "stress/gpu/load.h"

struct batch_outcome {
    uint64_t errors;
    struct mismatch first_error;
    struct span span; /* by the device's clock; NaN times if it gave none */
};

/* Polls between sleeps: some drivers spin a whole core in clFinish. */
bool event_wait(struct gpu *gpu, cl_event event, double poll_s);

bool batch_allocate(struct gpu_load *load, struct gpu_batch *batch);
bool batch_submit(struct gpu_load *load, struct gpu_batch *batch, uint32_t rounds, bool flips);
bool batch_finish(struct gpu_load *load, struct gpu_batch *batch, double poll_s,
                  struct batch_outcome *outcome);

/* One batch on an empty queue. */
bool batch_run(struct gpu_load *load, uint32_t rounds, struct batch_outcome *outcome);
/* The faster of two such batches, on the host's clock. Reports any wrong result. */
bool batch_time(struct gpu_load *load, uint32_t rounds, double *seconds);
/* The rounds that would take `target_s`, if `rounds` took `seconds`. */
uint32_t batch_rescale(uint32_t rounds, double seconds, double target_s);
