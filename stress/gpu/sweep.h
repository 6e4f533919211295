/* The host's side of kernels/opencl/sweep.cl, which `memory` and `pcie` share. Passes cycle
 * through addresses, their inverse, random words and their inverse. */
#pragma once

#include "stress/gpu/load.h"

enum { SWEEP_VECTOR_BYTES = 16 };

/* A load's state starts with this. */
struct sweeper {
    cl_kernel fill, sweep;
    size_t group_size;
    size_t region_vectors; /* in each buffer */
    const char *place;     /* what an address lies in, for messages */
};

struct sweep_range {
    uint32_t region, pass;
    uint32_t first, count; /* in vectors */
};

bool sweep_open(struct gpu_load *load, struct sweeper *sweeper, const char *place);
/* Writes pass 0, and waits: drivers allocate on first use. */
bool sweep_fill(struct gpu_load *load, cl_mem buffer, uint32_t region);
bool sweep_begin(struct gpu_load *load, struct gpu_batch *batch);
/* Checks `source` for the range's pass and writes the next pass to `target`. */
bool sweep_enqueue(struct gpu_load *load, struct gpu_batch *batch, cl_mem source, cl_mem target,
                   struct sweep_range range);
/* Really flips one bit of the range in device memory. */
bool sweep_corrupt(struct gpu_load *load, cl_mem buffer, struct sweep_range range);
uint64_t sweep_verify(struct gpu_load *load, const struct gpu_batch *batch, struct mismatch *first);
