/* The host's mirror of one round of kernels/opencl/chains.cl. */
#pragma once

#include <stdint.h>

enum { CHAINS_PER_LANE = 8, CHAIN_TURNS = 512 };

/* `lane` counts through all lanes of all problems. */
float gpu_chain_constant(uint32_t lane);
float gpu_chain_start(uint32_t lane, uint32_t chain);
