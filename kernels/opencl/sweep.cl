/* Checks memory against one pattern while replacing it with the next. stress/gpu/sweep.c mirrors
 * the pattern and reads the findings. */

enum { ERRORS, REGION, VECTOR_INDEX, WORD, EXPECTED, ACTUAL, ENDS_REACHED, SAMPLES = 8 };

/* `style` holds a seed, whether to scramble, and a mask that inverts. */
uint4 pattern_at(uint index, uint4 style)
{
    uint4 words = style.y ? mix32(index + style.x) * SPREAD : index * 4 + style.x + (uint4)(0, 1, 2, 3);
    return words ^ style.z;
}

__kernel void fill(__global uint4 *memory, uint4 style)
{
    memory[get_global_id(0)] = pattern_at(get_global_id(0), style);
}

void note_error(__global uint *findings, uint region, uint index, uint word, uint expected,
                uint actual)
{
    /* Counting stops early, or a dead chip would serialise the kernel and overflow the count. */
    if (expected == actual || findings[ERRORS] > 1000000 || atomic_inc(&findings[ERRORS]) != 0)
        return;
    findings[REGION] = region;
    findings[VECTOR_INDEX] = index;
    findings[WORD] = word;
    findings[EXPECTED] = expected;
    findings[ACTUAL] = actual;
}

__kernel void sweep(__global const uint4 *source, __global uint4 *target, uint first, uint region,
                    uint4 old_style, uint4 new_style, __global uint *findings)
{
    uint item = get_global_id(0), index = first + item;
    uint4 actual = source[index], expected = pattern_at(index, old_style);
    target[index] = pattern_at(index, new_style);
    if (any(actual != expected)) {
        note_error(findings, region, index, 0, expected.x, actual.x);
        note_error(findings, region, index, 1, expected.y, actual.y);
        note_error(findings, region, index, 2, expected.z, actual.z);
        note_error(findings, region, index, 3, expected.w, actual.w);
    }
    /* For the host, which does not take the device's word for it. */
    if (item < SAMPLE_VECTORS)
        vstore4(actual, item, findings + SAMPLES);
    if (item == (uint)get_global_size(0) - 1)
        atomic_inc(&findings[ENDS_REACHED]);
}
