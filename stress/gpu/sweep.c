#include "stress/gpu/sweep.h"

#include "core/numbers.h"
#include "kernels/opencl/sources.h"
#include "stress/gpu/batch.h"

#include <inttypes.h>

/* The kernel's findings. */
enum { ERRORS, REGION, VECTOR_INDEX, WORD, EXPECTED, ACTUAL, ENDS_REACHED, SAMPLES = 8 };
enum { SAMPLE_VECTORS = 64, FINDING_WORDS = SAMPLES + 4 * SAMPLE_VECTORS };
/* A batch's memo: how many sweeps it has, and where the last one starts. */
enum { MEMO_SWEEPS, MEMO_REGION, MEMO_PASS, MEMO_FIRST };

static cl_uint4 style_of(uint32_t region, uint32_t pass)
{
    bool scrambles = pass % 4 >= 2;
    uint32_t seed = region * 0x9e3779b9U + (scrambles ? mix32(pass / 4 + 1) : 0);
    return (cl_uint4){{seed, scrambles, pass % 2 ? UINT32_MAX : 0, 0}};
}

static uint32_t pattern_at(uint32_t index, uint32_t word, cl_uint4 style)
{
    static const uint32_t spread[] = {0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U, 0x27d4eb2fU};
    uint32_t seed = style.s[0];
    return (style.s[1] ? mix32(index + seed) * spread[word] : index * 4 + seed + word) ^ style.s[2];
}

bool sweep_open(struct gpu_load *load, struct sweeper *sweeper, const char *place)
{
    struct gpu *gpu = &load->gpu;
    char options[64];
    TEXT_SET(options, "-DLOADS=0 -DSAMPLE_VECTORS=%d", SAMPLE_VECTORS);
    if (!gpu_build(gpu, opencl_sweep, options) || !(sweeper->fill = gpu_kernel(gpu, "fill")) ||
        !(sweeper->sweep = gpu_kernel(gpu, "sweep")))
        return false;
    sweeper->group_size = gpu_group_size(gpu, sweeper->sweep, 256);
    sweeper->place = place;
    load->result_words = FINDING_WORDS;
    return true;
}

bool sweep_fill(struct gpu_load *load, cl_mem buffer, uint32_t region)
{
    const struct sweeper *sweeper = load->state;
    cl_uint4 style = style_of(region, 0);
    const struct kernel_argument arguments[] = {BUFFER_ARGUMENT(buffer), VALUE_ARGUMENT(style)};
    cl_event filled;
    if (!gpu_launch(&load->gpu, sweeper->fill, arguments, COUNT_OF(arguments),
                    sweeper->region_vectors, sweeper->group_size, &filled))
        return false;
    bool is_filled = event_wait(&load->gpu, filled, 2e-4);
    clReleaseEvent(filled);
    return is_filled;
}

static bool fill_words(struct gpu *gpu, cl_mem buffer, uint32_t word, size_t offset_bytes,
                       size_t count, cl_event *event)
{
    return gpu_ok(gpu,
                  clEnqueueFillBuffer(gpu->queue, buffer, &word, sizeof word, offset_bytes,
                                      count * sizeof word, 0, NULL, event),
                  "filling a buffer");
}

bool sweep_begin(struct gpu_load *load, struct gpu_batch *batch)
{
    batch->memo[MEMO_SWEEPS] = 0;
    return fill_words(&load->gpu, batch->device_results, 0, 0, FINDING_WORDS, &batch->first);
}

bool sweep_enqueue(struct gpu_load *load, struct gpu_batch *batch, cl_mem source, cl_mem target,
                   struct sweep_range range)
{
    const struct sweeper *sweeper = load->state;
    cl_uint4 old_style = style_of(range.region, range.pass);
    cl_uint4 new_style = style_of(range.region, range.pass + 1);
    const struct kernel_argument arguments[] = {
        BUFFER_ARGUMENT(source),
        BUFFER_ARGUMENT(target),
        VALUE_ARGUMENT(range.first),
        VALUE_ARGUMENT(range.region),
        VALUE_ARGUMENT(old_style),
        VALUE_ARGUMENT(new_style),
        BUFFER_ARGUMENT(batch->device_results),
    };
    batch->memo[MEMO_SWEEPS]++;
    batch->memo[MEMO_REGION] = range.region;
    batch->memo[MEMO_PASS] = range.pass;
    batch->memo[MEMO_FIRST] = range.first;
    return gpu_launch(&load->gpu, sweeper->sweep, arguments, COUNT_OF(arguments), range.count,
                      sweeper->group_size, NULL);
}

bool sweep_corrupt(struct gpu_load *load, cl_mem buffer, struct sweep_range range)
{
    uint32_t index = range.first + range.count / 2;
    uint32_t flipped = pattern_at(index, 0, style_of(range.region, range.pass)) ^ 1U << 20;
    return fill_words(&load->gpu, buffer, flipped, (size_t)index * SWEEP_VECTOR_BYTES, 1, NULL);
}

static void describe(const struct sweeper *sweeper, const uint32_t *finding, struct mismatch *out)
{
    uint64_t vector = finding[REGION] * sweeper->region_vectors + finding[VECTOR_INDEX];
    TEXT_SET(out->place, "address 0x%" PRIx64 " of %s, flipped bits 0x%08x",
             vector * SWEEP_VECTOR_BYTES + finding[WORD] * sizeof *finding, sweeper->place,
             finding[EXPECTED] ^ finding[ACTUAL]);
    TEXT_SET(out->expected, "0x%08x", finding[EXPECTED]);
    TEXT_SET(out->actual, "0x%08x", finding[ACTUAL]);
}

uint64_t sweep_verify(struct gpu_load *load, const struct gpu_batch *batch, struct mismatch *first)
{
    const uint32_t *findings = batch->results, *memo = batch->memo;
    if (findings[ERRORS] > 0) {
        describe(load->state, findings, first);
        return findings[ERRORS];
    }
    if (findings[ENDS_REACHED] != memo[MEMO_SWEEPS]) {
        TEXT_COPY(first->place, "the count of finished sweeps");
        TEXT_SET(first->expected, "%u", memo[MEMO_SWEEPS]);
        TEXT_SET(first->actual, "%u", findings[ENDS_REACHED]);
        return 1;
    }
    cl_uint4 style = style_of(memo[MEMO_REGION], memo[MEMO_PASS]);
    uint64_t errors = 0;
    for (uint32_t i = 0; i < 4 * SAMPLE_VECTORS; i++) {
        uint32_t index = memo[MEMO_FIRST] + i / 4;
        const uint32_t sample[] = {1,
                                   memo[MEMO_REGION],
                                   index,
                                   i % 4,
                                   pattern_at(index, i % 4, style),
                                   findings[SAMPLES + i]};
        if (sample[EXPECTED] != sample[ACTUAL] && errors++ == 0)
            describe(load->state, sample, first);
    }
    return errors;
}
