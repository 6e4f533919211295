/* Sends a pattern to pinned host memory and back, and checks what returns. The device does the
 * checking, because at these rates it would cost the host several cores. */
#include "stress/gpu/sweep.h"

#include <math.h>
#include <stdlib.h>

struct link_test {
    struct sweeper sweeper;
    cl_mem outbound, inbound;
    void *host;
    uint32_t pass;
};

static size_t transfer_bytes(const struct link_test *test)
{
    return test->sweeper.region_vectors * SWEEP_VECTOR_BYTES;
}

static bool open_link(struct gpu_load *load)
{
    struct gpu *gpu = &load->gpu;
    struct link_test *test = load->state = calloc(1, sizeof *test);
    if (!test)
        return gpu_fail(gpu, "out of host memory");
    /* Large enough to hide the pauses between commands; a slow link still returns it in a second.
     */
    double vectors = fmin(0x1p27, gpu_usable_bytes(gpu) / 4) / SWEEP_VECTOR_BYTES;
    test->sweeper.region_vectors = (size_t)exp2(floor(log2(fmax(vectors, 4096))));
    return sweep_open(load, &test->sweeper, "the transferred data") &&
           (test->outbound = gpu_buffer(gpu, transfer_bytes(test), NULL)) &&
           (test->inbound = gpu_buffer(gpu, transfer_bytes(test), NULL)) &&
           (test->host = gpu_pinned(gpu, transfer_bytes(test))) &&
           sweep_fill(load, test->outbound, 0);
}

static bool enqueue_round_trip(struct gpu *gpu, const struct link_test *test)
{
    cl_int status = clEnqueueReadBuffer(gpu->queue, test->outbound, CL_FALSE, 0,
                                        transfer_bytes(test), test->host, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clEnqueueWriteBuffer(gpu->queue, test->inbound, CL_FALSE, 0, transfer_bytes(test),
                                      test->host, 0, NULL, NULL);
    return gpu_ok(gpu, status, "a transfer");
}

static bool enqueue(struct gpu_load *load, struct gpu_batch *batch)
{
    struct link_test *test = load->state;
    batch->amount = 2.0 * (double)transfer_bytes(test) * batch->rounds;
    if (!sweep_begin(load, batch))
        return false;
    for (uint32_t round = 0; round < batch->rounds; round++) {
        struct sweep_range range = {.pass = test->pass++,
                                    .count = (uint32_t)test->sweeper.region_vectors};
        if ((batch->flips && round == 0 && !sweep_corrupt(load, test->outbound, range)) ||
            !enqueue_round_trip(&load->gpu, test) ||
            !sweep_enqueue(load, batch, test->inbound, test->outbound, range))
            return false;
    }
    return true;
}

const struct gpu_engine pcie_engine = {open_link, enqueue, sweep_verify, NULL, "B/s"};
