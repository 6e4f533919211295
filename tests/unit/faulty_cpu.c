/* The CPU workloads on a processor that is faulty in a known way. */
#include "core/numbers.h"
#include "kernels/cpu/amx.h"
#include "stress/cpu/workload.h"
#include "tests/unit/unit.h"

#include <math.h>

static enum fault { SOUND, GIVES_NAN, STUCK_BIT, DOES_NOTHING } fault;
static const struct simd_kernels *real;

static void spoil(const struct chain_state *start, struct chain_state *end)
{
    if (fault == GIVES_NAN)
        end->x[3] = NAN;
    for (int i = 0; fault == STUCK_BIT && i < real->rows * real->lanes; i++)
        end->x[i] = double_from_bits(double_bits(end->x[i]) | 1U << 10);
    if (fault == DOES_NOTHING)
        *end = *start;
}

static void faulty_chains(const struct chain_state *start, const double *constants,
                          struct chain_state *end)
{
    real->chains(start, constants, end);
    spoil(start, end);
}

static void faulty_mixed(const struct chain_state *start, const double *constants,
                         const double *const streams[MIXED_STREAMS], const double *near,
                         struct chain_state *end)
{
    real->mixed(start, constants, streams, near, end);
    spoil(start, end);
}

static void faulty_write_page(uint64_t *page, const struct word_pattern *pattern)
{
    if (fault != DOES_NOTHING)
        real->write_page(page, pattern);
    if (fault == GIVES_NAN)
        page[9] = double_bits(NAN);
    page[9] |= fault == STUCK_BIT;
}

static float from_bf16(uint16_t bits)
{
    return float_from_bits((uint32_t)bits << 16);
}

/* These three take the place of kernels/cpu/amx.c, so that any CPU can run the workload. */
bool amx_is_supported(void)
{
    return true;
}

bool amx_enable(void)
{
    return true;
}

void amx_multiply(const struct amx_operands *operands, struct amx_product *product)
{
    for (int output = 0; output < 4 * AMX_TILE_ROWS * AMX_TILE_ROWS; output++) {
        int i = output / 512, j = output / 256 % 2, row = output / 16 % 16, column = output % 16;
        float pass = 0, sum = fault == GIVES_NAN ? NAN : (float)(fault == STUCK_BIT);
        for (int block = 0; block < AMX_BLOCKS; block++)
            for (int k = 0; k < AMX_TILE_DEPTH; k++)
                pass += from_bf16(operands->a[block][i][row][k]) *
                        from_bf16(operands->b[block][j][k / 2][column][k % 2]);
        for (int turn = 0; turn < AMX_PASSES && fault != DOES_NOTHING; turn++)
            sum += pass;
        product->tiles[i][j][row][column] = sum;
    }
}

static uint64_t count_errors(const struct cpu_workload *workload, enum fault present, bool flips)
{
    static struct job job;
    struct simd_kernels faulty = *(real = simd_find(""));
    faulty.chains = faulty_chains;
    faulty.mixed = faulty_mixed;
    faulty.write_page = faulty_write_page;
    fault = present;
    struct cpu_load load = {
        .job = &job, .simd = &faulty, .thread_count = 1, .memory_bytes_per_thread = 2 << 20};
    struct cpu_thread thread = {.load = &load, .must_flip = flips};
    assert_true(workload->prepare(&load));
    assert_true(!workload->prepare_thread || workload->prepare_thread(&thread));
    for (int step = 0; step < 2; step++)
        assert_true(workload->step(&thread) > 0);
    return thread.errors;
}

static void every_fault_is_caught(void **workload)
{
    assert_int_equal(count_errors(*workload, SOUND, false), 0);
    assert_int_not_equal(count_errors(*workload, SOUND, true), 0);
    assert_int_not_equal(count_errors(*workload, GIVES_NAN, false), 0);
    assert_int_not_equal(count_errors(*workload, STUCK_BIT, false), 0);
    assert_int_not_equal(count_errors(*workload, DOES_NOTHING, false), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"fma", every_fault_is_caught, .initial_state = (void *)&cpu_fma},
        {"mixed", every_fault_is_caught, .initial_state = (void *)&cpu_mixed},
        {"matrix", every_fault_is_caught, .initial_state = (void *)&cpu_matrix},
        {"memory", every_fault_is_caught, .initial_state = (void *)&cpu_memory},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
