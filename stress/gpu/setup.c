#include "stress/gpu/setup.h"

#include "core/clock.h"
#include "core/uplink.h"
#include "stress/gpu/batch.h"
#include "stress/pace.h"

#include <stdlib.h>
#include <string.h>

enum attempt { ATTEMPT_WORKS, ATTEMPT_NOT_BUILT, ATTEMPT_DID_NOT_RUN, ATTEMPT_WRONG };

static bool open_variant(struct gpu_load *load)
{
    uplink_stage("opening the device");
    if (!gpu_open(&load->gpu))
        return false;
    uplink_stage("building the %s kernel", load->variant->workload);
    struct span span = {.kind = SPAN_BUILD, .started_s = clock_now_s()};
    bool is_open = load->variant->engine->open(load);
    span.queued_s = span.submitted_s = span.started_s;
    span.ended_s = clock_now_s();
    TEXT_SET(span.name, "%s (%s)", load->variant->workload, load->variant->name);
    uplink_send(MESSAGE_SPAN, &span, sizeof span);
    for (int i = 0; is_open && i < QUEUE_DEPTH; i++)
        is_open = batch_allocate(load, &load->batches[i]);
    return is_open;
}

static enum attempt attempt_variant(struct gpu_load *load, struct mismatch *wrong)
{
    load->description =
        (struct load_description){.aims_at_power_limit = load->variant->aims_at_power_limit};
    TEXT_COPY(load->description.variant, load->variant->name);
    TEXT_COPY(load->description.unit, load->variant->engine->unit);
    if (!open_variant(load))
        return ATTEMPT_NOT_BUILT;
    uplink_stage("the self-test");
    struct batch_outcome outcome;
    if (!batch_run(load, 1, &outcome))
        return strstr(load->gpu.problem, "allocated") ? ATTEMPT_NOT_BUILT : ATTEMPT_DID_NOT_RUN;
    if (outcome.errors == 0)
        return ATTEMPT_WORKS;
    /* A variant that does not suit the device gets everything wrong. Anything less is a fault of
     * the device, which no other variant may cover up. */
    if (outcome.errors < load->result_words || load->variant->lowest_capability == 0) {
        uplink_mismatch(&outcome.first_error);
        return ATTEMPT_WORKS;
    }
    *wrong = outcome.first_error;
    gpu_fail(&load->gpu, "it failed its self-test");
    return ATTEMPT_WRONG;
}

static bool calibrate(struct gpu_load *load)
{
    double target_s = pace_batch_s(&load->gpu.job->shape), seconds = 0;
    load->rounds = 1;
    for (int try = 0; try < 8 && seconds < target_s / 4; try++) {
        if (!batch_time(load, load->rounds, &seconds))
            return false;
        load->rounds = batch_rescale(load->rounds, seconds, target_s);
    }
    return !load->variant->engine->tune || load->variant->engine->tune(load);
}

bool gpu_load_prepare(struct gpu_load *load)
{
    struct gpu *gpu = &load->gpu;
    struct mismatch wrong = {0};
    char passed_over[240] = "";
    bool any_misbehaved = false;
    while ((load->variant = gpu_variant_next(load->variant, gpu->job->workload, gpu->job->variant,
                                             &gpu->offer))) {
        enum attempt attempt = attempt_variant(load, &wrong);
        if (attempt == ATTEMPT_WORKS)
            break;
        any_misbehaved |= attempt != ATTEMPT_NOT_BUILT;
        TEXT_JOIN(passed_over, "; ", "%s: %s", load->variant->name, gpu->problem);
        gpu_close(gpu);
        free(load->state);
        load->state = NULL;
    }
    /* Only another matrix variant can clear the matrix units of a wrong result. */
    if (wrong.place[0] && (!load->variant || load->variant->lowest_capability == 0))
        uplink_mismatch(&wrong);
    if (!load->variant)
        return uplink_fault(any_misbehaved ? FAULT_DEVICE_ERROR : FAULT_SETUP, "%s", passed_over);
    if (any_misbehaved)
        uplink_fault(FAULT_SELF_TEST, "%s", passed_over);
    if (passed_over[0])
        TEXT_COPY(load->description.note, passed_over);
    return calibrate(load) || uplink_fault(FAULT_DEVICE_ERROR, "%s", gpu->problem);
}
