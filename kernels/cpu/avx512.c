#include "kernels/cpu/simd.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { ROWS = 24, LANES = 8 };
#define TARGET __attribute__((target("avx512f")))
#define MULTIPLY_ADD _mm512_fmadd_pd
#include "kernels/cpu/simd_body.h"

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx512f");
}

const struct simd_kernels simd_avx512 = SIMD_KERNELS("avx512", true, is_supported);
#endif
