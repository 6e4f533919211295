/* Operands for matrix units, which round in an order of their own: integers whose sums are exact
 * in single precision, and none of them zero, because power comes from switching bits. */
#pragma once

#include "core/numbers.h"

/* Choose `largest` so that every partial sum stays below 2^24. */

static inline int small_operand(uint32_t seed, uint32_t largest)
{
    uint32_t bits = mix32(seed + 0x9e3779b9U);
    int magnitude = 1 + (int)((bits >> 1) % largest);
    return bits & 1 ? -magnitude : magnitude;
}

static inline uint16_t bf16_of(int operand)
{
    return (uint16_t)(float_bits((float)operand) >> 16);
}

static inline uint16_t f16_of(int operand)
{
    uint32_t bits = float_bits((float)operand);
    return (uint16_t)((bits >> 16 & 0x8000) | ((bits & 0x7fffffff) - (112U << 23)) >> 13);
}
