/* Verifies arithmetic that the host could never redo in time.
 *
 * In each round a work-item solves one of a few thousand problems and adds a digest of the answer
 * to its result. The host solves each problem once, at start-up, and from those digests knows what
 * every work-item of every batch must return. */
#pragma once

#include "stress/gpu/load.h"

enum { MAX_PROBLEMS = 4096, STREAM_LOADS = 8 };

struct digest_plan {
    const char *source;
    char options[128];
    int steps, turns;      /* a round is `steps` steps of `turns` turns */
    double flops_per_turn; /* for each work-item */
    size_t group_size, groups_per_unit;
    bool needs_whole_group; /* a smaller group would compute something else */
    bool advances;          /* to the next problem in each round */
    uint32_t problems;
    uint32_t digests[MAX_PROBLEMS];
    void *operands; /* may be NULL */
    size_t operand_bytes;
};

static inline uint32_t digest_fold(uint32_t digest, uint32_t bits)
{
    return (digest << 13 | digest >> 19) * 0x9e3779b1U + bits;
}

bool digests_open(struct gpu_load *load, const struct digest_plan *plan);
bool digests_enqueue(struct gpu_load *load, struct gpu_batch *batch);
uint64_t digests_verify(struct gpu_load *load, const struct gpu_batch *batch,
                        struct mismatch *first);
bool digests_tune(struct gpu_load *load);

#define DIGEST_ENGINE(open)                                                                        \
    {                                                                                              \
        open, digests_enqueue, digests_verify, digests_tune, "FLOP/s"                              \
    }
