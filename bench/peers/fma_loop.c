/* The FMA limit: independent chains in registers, unverified, on every CPU. Prints FLOP/s. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__AVX512F__)
enum { LANES = 8, CHAINS = 16 };
#elif defined(__AVX__)
enum { LANES = 4, CHAINS = 12 };
#else
enum { LANES = 2, CHAINS = 24 };
#endif
enum { TURNS = 1 << 18 };

typedef double vector __attribute__((vector_size(LANES * 8)));

static double spin(double seed)
{
    vector x[CHAINS], factor = (vector){0} + 0.999999, addend = (vector){0} + seed;
    for (int i = 0; i < CHAINS; i++)
        x[i] = addend + i;
    for (int turn = 0; turn < TURNS; turn++) {
#pragma GCC unroll 24
        for (int i = 0; i < CHAINS; i++)
            x[i] = x[i] * factor + addend;
    }
    for (int i = 1; i < CHAINS; i++)
        x[0] += x[i];
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += x[0][lane];
    return sum;
}

int main(int argc, char **argv)
{
    double seconds = argc > 1 ? strtod(argv[1], NULL) : 3, rate = 0;
#pragma omp parallel reduction(+ : rate)
    {
        double start_s = omp_get_wtime(), seed = 1;
        long rounds = 0;
        for (; omp_get_wtime() - start_s < seconds; rounds++)
            seed = 1 / (1 + spin(seed));
        /* The seed takes part, or the compiler would drop the loop. */
        rate += (double)rounds * TURNS * CHAINS * LANES * 2 / (omp_get_wtime() - start_s) + seed;
    }
    printf("%.0f\n", rate);
    return 0;
}
