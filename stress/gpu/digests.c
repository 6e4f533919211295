#include "stress/gpu/digests.h"

#include "stress/gpu/batch.h"

#include <math.h>
#include <stdlib.h>

enum { VECTOR_BYTES = 16 };

/* As a float this bit is 2.0, which an exact sum cannot absorb; in a seed it changes every chain.
 */
static const cl_uint injected_bit = 1U << 30;
/* How much longer than pure arithmetic a batch may take for the sake of its memory traffic. */
static const double tolerated_slowdown = 1.5;

struct digests {
    struct digest_plan plan;
    cl_kernel kernel;
    cl_mem operands, stream;
    cl_uint stream_mask, bursts;
    size_t group_size;
    uint32_t running_sums[2 * MAX_PROBLEMS + 1]; /* twice round the problems */
};

static bool open_stream(struct gpu *gpu, struct digests *digests)
{
    /* Far beyond any cache, and a power of two. */
    double most_bytes = fmin(gpu_usable_bytes(gpu) / 4,
                             (double)gpu_number(gpu->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    most_bytes = fmin(most_bytes, gpu->offer.shares_host_memory ? 0x1p27 : 0x1p32);
    size_t vectors = (size_t)exp2(floor(log2(fmax(most_bytes / VECTOR_BYTES, 1024))));
    digests->stream_mask = (cl_uint)(vectors - 1);
    digests->bursts = 1;
    digests->stream = gpu_buffer(gpu, vectors * VECTOR_BYTES, NULL);
    cl_kernel fill = digests->stream ? gpu_kernel(gpu, "fill_stream") : NULL;
    return fill && gpu_launch(gpu, fill, &BUFFER_ARGUMENT(digests->stream), 1, vectors,
                              gpu_group_size(gpu, fill, 256), NULL);
}

bool digests_open(struct gpu_load *load, const struct digest_plan *plan)
{
    struct gpu *gpu = &load->gpu;
    struct digests *digests = load->state = calloc(1, sizeof *digests);
    if (!digests)
        return gpu_fail(gpu, "out of host memory");
    digests->plan = *plan;
    for (uint32_t i = 0; i < 2 * plan->problems; i++)
        digests->running_sums[i + 1] = digests->running_sums[i] + plan->digests[i % plan->problems];

    char options[256];
    TEXT_SET(options, "%s -DSTEPS=%d -DTURNS=%d -DPROBLEMS=%uu -DLOADS=%d", plan->options,
             plan->steps, plan->turns, plan->problems, load->variant->streams ? STREAM_LOADS : 0);
    if (!gpu_build(gpu, plan->source, options) || !(digests->kernel = gpu_kernel(gpu, "burn")))
        return false;
    digests->group_size = plan->needs_whole_group
                              ? plan->group_size
                              : gpu_group_size(gpu, digests->kernel, plan->group_size);
    load->result_words = digests->group_size * plan->groups_per_unit *
                         gpu_number(gpu->device, CL_DEVICE_MAX_COMPUTE_UNITS);
    if (plan->operands &&
        !(digests->operands = gpu_buffer(gpu, plan->operand_bytes, plan->operands)))
        return false;
    return !load->variant->streams || open_stream(gpu, digests);
}

static double flops_per_round(const struct digest_plan *plan)
{
    return plan->flops_per_turn * plan->steps * plan->turns;
}

bool digests_enqueue(struct gpu_load *load, struct gpu_batch *batch)
{
    const struct digests *digests = load->state;
    cl_uint flip = batch->flips ? injected_bit : 0;
    const struct kernel_argument arguments[] = {
        BUFFER_ARGUMENT(batch->device_results), VALUE_ARGUMENT(batch->rounds),
        VALUE_ARGUMENT(batch->nonce),           VALUE_ARGUMENT(flip),
        BUFFER_ARGUMENT(digests->operands),     BUFFER_ARGUMENT(digests->stream),
        VALUE_ARGUMENT(digests->stream_mask),   VALUE_ARGUMENT(digests->bursts),
    };
    batch->amount = flops_per_round(&digests->plan) * batch->rounds * (double)load->result_words;
    return gpu_launch(&load->gpu, digests->kernel, arguments, COUNT_OF(arguments),
                      load->result_words, digests->group_size, &batch->first);
}

static uint32_t sum_of_rounds(const struct digests *digests, uint32_t first_problem,
                              uint32_t rounds)
{
    uint32_t problems = digests->plan.problems;
    const uint32_t *sums = digests->running_sums;
    if (!digests->plan.advances)
        return digests->plan.digests[first_problem] * rounds;
    return sums[problems] * (rounds / problems) + sums[first_problem + rounds % problems] -
           sums[first_problem];
}

uint64_t digests_verify(struct gpu_load *load, const struct gpu_batch *batch,
                        struct mismatch *first)
{
    const struct digests *digests = load->state;
    uint32_t problems = digests->plan.problems, expected[MAX_PROBLEMS] = {0};
    uint32_t shift = batch->nonce * (uint32_t)digests->group_size;
    for (uint32_t i = 0; i < problems; i++)
        expected[i] = batch->nonce + sum_of_rounds(digests, (i + shift) % problems, batch->rounds);

    uint64_t errors = 0;
    for (size_t item = 0, i = 0; item < load->result_words;
         item++, i = i + 1 < problems ? i + 1 : 0) {
        if (batch->results[item] != expected[i] && errors++ == 0) {
            TEXT_SET(first->place, "work-item %zu of group %zu, in %s (%s)",
                     item % digests->group_size, item / digests->group_size,
                     load->variant->workload, load->variant->name);
            TEXT_SET(first->expected, "0x%08x", expected[i]);
            TEXT_SET(first->actual, "0x%08x", batch->results[item]);
        }
    }
    return errors;
}

/* Finds the most memory traffic that still leaves the arithmetic units mostly busy. */
bool digests_tune(struct gpu_load *load)
{
    struct digests *digests = load->state;
    if (!load->variant->streams)
        return true;
    uint32_t rounds = load->rounds / 3 + 1;
    double arithmetic_s, mixed_s;
    digests->bursts = 0;
    if (!batch_time(load, rounds, &arithmetic_s))
        return false;
    cl_uint fitting = 1, too_many = (cl_uint)digests->plan.steps + 1;
    while (too_many - fitting > 1) {
        digests->bursts = (fitting + too_many) / 2;
        if (!batch_time(load, rounds, &mixed_s))
            return false;
        *(mixed_s <= arithmetic_s * tolerated_slowdown ? &fitting : &too_many) = digests->bursts;
    }
    digests->bursts = fitting;
    load->description.bytes_per_flop =
        (double)fitting * STREAM_LOADS * VECTOR_BYTES / flops_per_round(&digests->plan);
    return true;
}
