#include "stress/gpu/batch.h"

#include "core/clock.h"
#include "core/numbers.h"
#include "core/uplink.h"

#include <math.h>

bool event_wait(struct gpu *gpu, cl_event event, double poll_s)
{
    if (!gpu_ok(gpu, clFlush(gpu->queue), "flushing the queue"))
        return false;
    for (;;) {
        cl_int state = CL_QUEUED;
        cl_int status =
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        if (status != CL_SUCCESS || state <= CL_COMPLETE)
            return gpu_ok(gpu, status != CL_SUCCESS ? status : state, "a batch");
        clock_sleep_s(poll_s);
    }
}

bool batch_allocate(struct gpu_load *load, struct gpu_batch *batch)
{
    size_t bytes = load->result_words * sizeof *batch->results;
    return (batch->device_results = gpu_buffer(&load->gpu, bytes, NULL)) &&
           (batch->results = gpu_pinned(&load->gpu, bytes));
}

bool batch_submit(struct gpu_load *load, struct gpu_batch *batch, uint32_t rounds, bool flips)
{
    struct gpu *gpu = &load->gpu;
    batch->rounds = rounds;
    batch->nonce = mix32(++load->next_nonce);
    batch->flips = flips;
    batch->queued_s = clock_now_s();
    return load->variant->engine->enqueue(load, batch) &&
           gpu_ok(gpu,
                  clEnqueueReadBuffer(gpu->queue, batch->device_results, CL_FALSE, 0,
                                      load->result_words * sizeof *batch->results, batch->results,
                                      0, NULL, &batch->last),
                  "reading results") &&
           gpu_ok(gpu, clFlush(gpu->queue), "flushing the queue");
}

/* Seconds from the batch's queueing to a moment of an event. Only differences mean anything. */
static double since_queued_s(const struct gpu_batch *batch, cl_event event,
                             cl_profiling_info moment)
{
    cl_ulong queued_ns, moment_ns;
    if (clGetEventProfilingInfo(batch->first, CL_PROFILING_COMMAND_QUEUED, sizeof queued_ns,
                                &queued_ns, NULL) != CL_SUCCESS ||
        clGetEventProfilingInfo(event, moment, sizeof moment_ns, &moment_ns, NULL) != CL_SUCCESS)
        return NAN;
    return (double)(int64_t)(moment_ns - queued_ns) * 1e-9;
}

bool batch_finish(struct gpu_load *load, struct gpu_batch *batch, double poll_s,
                  struct batch_outcome *outcome)
{
    if (!event_wait(&load->gpu, batch->last, poll_s))
        return false;
    double queued_s = batch->queued_s;
    *outcome = (struct batch_outcome){
        .span = {
            .kind = SPAN_KERNEL,
            .queued_s = queued_s,
            .submitted_s =
                queued_s + since_queued_s(batch, batch->first, CL_PROFILING_COMMAND_SUBMIT),
            .started_s = queued_s + since_queued_s(batch, batch->first, CL_PROFILING_COMMAND_START),
            .ended_s =
                queued_s + fmax(since_queued_s(batch, batch->first, CL_PROFILING_COMMAND_END),
                                since_queued_s(batch, batch->last, CL_PROFILING_COMMAND_END)),
        }};
    TEXT_COPY(outcome->span.name, load->variant->workload);
    clReleaseEvent(batch->first);
    clReleaseEvent(batch->last);
    outcome->errors = load->variant->engine->verify(load, batch, &outcome->first_error);
    return true;
}

bool batch_run(struct gpu_load *load, uint32_t rounds, struct batch_outcome *outcome)
{
    return batch_submit(load, &load->batches[0], rounds, false) &&
           batch_finish(load, &load->batches[0], 1e-4, outcome);
}

bool batch_time(struct gpu_load *load, uint32_t rounds, double *seconds)
{
    *seconds = INFINITY;
    for (int try = 0; try < 2; try++) {
        struct batch_outcome outcome;
        double start_s = clock_now_s();
        if (!batch_run(load, rounds, &outcome))
            return false;
        *seconds = fmin(*seconds, clock_now_s() - start_s);
        if (outcome.errors > 0)
            uplink_mismatch(&outcome.first_error);
        uplink_stage("calibrating");
    }
    return true;
}

uint32_t batch_rescale(uint32_t rounds, double seconds, double target_s)
{
    return (uint32_t)clamp(round(rounds * fmin(target_s / seconds, 16)), 1, 1 << 24);
}
