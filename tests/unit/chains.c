/* The FMA chains: their integer reference, what they catch, and how varied their operands stay. */
#include "stress/gpu/chains.h"
#include "core/numbers.h"
#include "stress/cpu/reference.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { FLIPS = 4000, GPU_LANES = 1024, GPU_CHAINS = GPU_LANES * CHAINS_PER_LANE };

TEST(the_integer_reference_rounds_as_the_hardware_does)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        double c = chain_constant(seed), x = 1 + (double)seed / 400;
        for (int step = 0; step < 1000; step++) {
            assert_int_equal(double_bits(reference_step(x, c, false)), double_bits(x * x + c));
            assert_int_equal(double_bits(reference_step(x, c, true)), double_bits(fma(x, x, c)));
            x = fma(x, x, c);
        }
    }
    assert_true(reference_step(0, -1.95, true) == -1.95);
    assert_true(reference_step(1e-200, -1.95, true) == -1.95);
}

static double run_wide(double x, double c, int steps, int flip_step, uint64_t mask)
{
    for (int step = 0; step < steps; step++) {
        x = fma(x, x, c);
        x = double_from_bits(double_bits(x) ^ (step == flip_step ? mask : 0));
    }
    return x;
}

static float run_narrow(float x, float c, int flip_step, uint32_t mask)
{
    for (int step = 0; step < CHAIN_TURNS; step++) {
        x = fmaf(x, x, c);
        x = float_from_bits(float_bits(x) ^ (step == flip_step ? mask : 0));
    }
    return x;
}

TEST(cpu_chains_catch_nine_in_ten_flipped_bits)
{
    static struct chain_problem problem;
    int caught = 0;
    for (uint32_t flip = 0; flip < FLIPS; flip++) {
        chain_problem_seed(&problem, flip % 8);
        double x = problem.start.x[flip % MAX_CHAINS], c = problem.constants[flip % 8];
        int step = (int)(mix32(flip) % CHAIN_STEPS);
        caught +=
            double_bits(run_wide(x, c, CHAIN_STEPS, step, UINT64_C(1) << mix32(~flip) % 64)) !=
            double_bits(run_wide(x, c, CHAIN_STEPS, 0, 0));
    }
    print_message("FP64 chains caught %.1f %% of %d flips\n", 100.0 * caught / FLIPS, FLIPS);
    assert_true(caught >= 0.9 * FLIPS);
}

TEST(gpu_chains_catch_nine_in_ten_flipped_bits)
{
    int caught = 0;
    for (uint32_t flip = 0; flip < FLIPS; flip++) {
        float x = gpu_chain_start(flip % GPU_LANES, flip % CHAINS_PER_LANE),
              c = gpu_chain_constant(flip % GPU_LANES);
        int step = (int)(mix32(flip) % CHAIN_TURNS);
        caught += float_bits(run_narrow(x, c, step, 1U << mix32(~flip) % 32)) !=
                  float_bits(run_narrow(x, c, 0, 0));
    }
    print_message("FP32 chains caught %.1f %% of %d flips\n", 100.0 * caught / FLIPS, FLIPS);
    assert_true(caught >= 0.9 * FLIPS);
}

static int count_distinct(double *values, int count)
{
    int distinct = 1;
    median_of(values, count); /* which sorts them */
    for (int i = 1; i < count; i++)
        distinct += values[i] != values[i - 1];
    return distinct;
}

TEST(gpu_operands_stay_diverse_to_the_end_of_a_round)
{
    static double ends[GPU_CHAINS];
    int set_bits[23] = {0};
    for (uint32_t i = 0; i < GPU_CHAINS; i++) {
        float x = run_narrow(gpu_chain_start(i / CHAINS_PER_LANE, i % CHAINS_PER_LANE),
                             gpu_chain_constant(i / CHAINS_PER_LANE), 0, 0);
        assert_true(fabsf(x) < 2);
        ends[i] = x;
        for (int bit = 0; bit < COUNT_OF(set_bits); bit++)
            set_bits[bit] += (int)(float_bits(x) >> bit & 1);
    }
    assert_true(count_distinct(ends, GPU_CHAINS) >= 0.97 * GPU_CHAINS);
    for (int bit = 0; bit < COUNT_OF(set_bits); bit++)
        assert_in_range(set_bits[bit], GPU_CHAINS / 3, GPU_CHAINS * 3 / 4);
}

TEST(a_cpu_chain_never_repeats_an_operand)
{
    static struct chain_problem problem;
    static double operands[CHAIN_STEPS];
    for (int chain = 0; chain < 64; chain++) {
        chain_problem_seed(&problem, (uint64_t)chain / 8);
        double x = problem.start.x[chain];
        for (int step = 0; step < CHAIN_STEPS; step++)
            operands[step] = x = fma(x, x, problem.constants[chain % 8]);
        assert_int_equal(count_distinct(operands, CHAIN_STEPS), CHAIN_STEPS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_integer_reference_rounds_as_the_hardware_does),
        cmocka_unit_test(cpu_chains_catch_nine_in_ten_flipped_bits),
        cmocka_unit_test(gpu_chains_catch_nine_in_ten_flipped_bits),
        cmocka_unit_test(gpu_operands_stay_diverse_to_the_end_of_a_round),
        cmocka_unit_test(a_cpu_chain_never_repeats_an_operand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
