/* Small arithmetic that several parts share. */
#pragma once

#include <stdint.h>

/* Sorts the values. NaN if there are none. */
double median_of(double *values, int count);
double clamp(double value, double lowest, double highest);
/* `value`, unless it is NaN. */
double known_or(double value, double fallback);

/* A bijection in which each input bit reaches every output bit. kernels/opencl/common.cl has the
 * same function. */
static inline uint32_t mix32(uint32_t x)
{
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

static inline uint64_t mix64(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static inline uint64_t double_bits(double value)
{
    return (union {
               double value;
               uint64_t bits;
           }){.value = value}
        .bits;
}

static inline double double_from_bits(uint64_t bits)
{
    return (union {
               uint64_t bits;
               double value;
           }){.bits = bits}
        .value;
}

static inline uint32_t float_bits(float value)
{
    return (union {
               float value;
               uint32_t bits;
           }){.value = value}
        .bits;
}

static inline float float_from_bits(uint32_t bits)
{
    return (union {
               uint32_t bits;
               float value;
           }){.bits = bits}
        .value;
}
