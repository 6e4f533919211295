/* A pattern test of all the device's free memory. */
#include "core/uplink.h"
#include "stress/gpu/sweep.h"

#include <math.h>
#include <stdlib.h>

enum { ROUND_VECTORS = 1 << 12, MAX_REGIONS = MAX_BUFFERS - 2 * QUEUE_DEPTH };

struct memory_test {
    struct sweeper sweeper;
    cl_mem regions[MAX_REGIONS];
    uint32_t region_count;
    struct sweep_range next;
};

static bool open_memory(struct gpu_load *load)
{
    struct gpu *gpu = &load->gpu;
    struct memory_test *test = load->state = calloc(1, sizeof *test);
    if (!test)
        return gpu_fail(gpu, "out of host memory");
    if (!sweep_open(load, &test->sweeper, "the tested memory"))
        return false;
    /* Regions small enough for one kernel to fill in good time, and for a failure to cost little.
     */
    double bytes = gpu_usable_bytes(gpu), round_bytes = (double)ROUND_VECTORS * SWEEP_VECTOR_BYTES;
    double largest_bytes = fmin((double)gpu_number(gpu->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                fmin(fmax(bytes / 16, round_bytes), 0x1p32));
    double wanted = fmin(ceil(bytes / largest_bytes), MAX_REGIONS);
    double rounds = fmax(floor(fmin(bytes / wanted, largest_bytes) / round_bytes), 1);
    test->sweeper.region_vectors = (size_t)rounds * ROUND_VECTORS;

    while (test->region_count < wanted && !uplink_must_stop()) {
        uplink_stage("filling device memory");
        cl_mem region = gpu_buffer(gpu, test->sweeper.region_vectors * SWEEP_VECTOR_BYTES, NULL);
        if (!region || !sweep_fill(load, region, test->region_count))
            break;
        test->regions[test->region_count++] = region;
    }
    load->description.bytes_tested = rounds * round_bytes * test->region_count;
    if (test->region_count < wanted)
        TEXT_SET(load->description.note, "only %u of %.0f regions could be allocated",
                 test->region_count, wanted);
    return test->region_count > 0;
}

static void advance(struct memory_test *test, uint32_t vectors)
{
    struct sweep_range *next = &test->next;
    next->first += vectors;
    if (next->first < test->sweeper.region_vectors)
        return;
    next->first = 0;
    next->region = (next->region + 1) % test->region_count;
    next->pass += next->region == 0;
}

static bool enqueue(struct gpu_load *load, struct gpu_batch *batch)
{
    struct memory_test *test = load->state;
    size_t vectors = (size_t)batch->rounds * ROUND_VECTORS;
    batch->amount = 2.0 * (double)vectors * SWEEP_VECTOR_BYTES;
    if (!sweep_begin(load, batch))
        return false;
    for (bool flips = batch->flips; vectors > 0; flips = false) {
        struct sweep_range range = test->next;
        size_t rest = test->sweeper.region_vectors - range.first;
        range.count = (uint32_t)(vectors < rest ? vectors : rest);
        cl_mem region = test->regions[range.region];
        if ((flips && !sweep_corrupt(load, region, range)) ||
            !sweep_enqueue(load, batch, region, region, range))
            return false;
        advance(test, range.count);
        vectors -= range.count;
    }
    return true;
}

const struct gpu_engine memory_engine = {open_memory, enqueue, sweep_verify, NULL, "B/s"};
