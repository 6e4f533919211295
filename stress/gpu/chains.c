/* The portable workloads: FMA chains, which OpenCL rounds exactly as the host's fma does. */
#include "stress/gpu/chains.h"

#include "core/numbers.h"
#include "kernels/opencl/sources.h"
#include "stress/gpu/digests.h"

#include <math.h>

enum { LANES_IN_ALL_PROBLEMS = 1024 };

static uint32_t seed_of(uint32_t lane)
{
    return (lane + 1) * 0x9e3779b1U;
}

float gpu_chain_constant(uint32_t lane)
{
    return float_from_bits(0xbff90000U + (seed_of(lane) >> 15));
}

float gpu_chain_start(uint32_t lane, uint32_t chain)
{
    return float_from_bits(0x3f800000U + (seed_of(lane) * (2 * chain + 3) >> 10));
}

static uint32_t lane_digest(uint32_t lane, bool is_fp64)
{
    float c = gpu_chain_constant(lane), narrow[CHAINS_PER_LANE];
    double wide[CHAINS_PER_LANE];
    for (uint32_t chain = 0; chain < CHAINS_PER_LANE; chain++)
        wide[chain] = narrow[chain] = gpu_chain_start(lane, chain);
    for (int turn = 0; turn < CHAIN_TURNS; turn++) {
        for (int chain = 0; chain < CHAINS_PER_LANE; chain++) {
            if (is_fp64)
                wide[chain] = fma(wide[chain], wide[chain], c);
            else
                narrow[chain] = fmaf(narrow[chain], narrow[chain], c);
        }
    }
    uint32_t digest = 0;
    for (int chain = 0; chain < CHAINS_PER_LANE; chain++) {
        uint64_t bits = is_fp64 ? double_bits(wide[chain]) : float_bits(narrow[chain]);
        digest = digest_fold(digest, (uint32_t)(bits ^ bits >> 32));
    }
    return digest;
}

/* GPUs run work-items side by side. A CPU device needs vectors to fill its units. */
static uint32_t vector_width(const struct gpu *gpu, bool is_fp64)
{
    uint64_t width = gpu_number(gpu->device, is_fp64 ? CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
                                                     : CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    bool is_vector_size = width == 2 || width == 4 || width == 8 || width == 16;
    return !gpu->offer.is_gpu && is_vector_size ? (uint32_t)width : 1;
}

static bool open_chains(struct gpu_load *load)
{
    bool is_fp64 = load->variant->is_fp64;
    uint32_t width = vector_width(&load->gpu, is_fp64);
    int turns = load->variant->streams ? 32 : 128;
    struct digest_plan plan = {
        .source = opencl_chains,
        .steps = CHAIN_TURNS / turns,
        .turns = turns,
        .flops_per_turn = 2.0 * CHAINS_PER_LANE * width,
        .group_size = load->gpu.offer.is_gpu ? 256 : 4,
        .groups_per_unit = 8,
        .advances = true,
        .problems = LANES_IN_ALL_PROBLEMS / width,
    };
    TEXT_SET(plan.options, "-DCHAINS=%d -DWIDTH=%u -DFP64=%d", CHAINS_PER_LANE, width, is_fp64);
    for (uint32_t problem = 0; problem < plan.problems; problem++) {
        uint32_t digest = 0;
        for (uint32_t lane = 0; lane < width; lane++)
            digest = digest_fold(digest, lane_digest(problem * width + lane, is_fp64));
        plan.digests[problem] = mix32(digest);
    }
    return digests_open(load, &plan);
}

const struct gpu_engine chains_engine = DIGEST_ENGINE(open_chains);
