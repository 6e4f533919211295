/* The chains' right answers, worked out on the integer units: a reference from the floating-point
 * unit would share its faults. */
#pragma once

#include "stress/cpu/workload.h"

struct chain_problem {
    struct chain_state start, expected;
    _Alignas(64) double constants[8];
};

/* x * x + c, correctly rounded, for |x| < 2 and -2 < c <= -1. */
double reference_step(double x, double c, bool fuses);
/* A c in [-1.961, -1.945], clear of the wide windows in which chains turn periodic. */
double chain_constant(uint64_t seed);
void chain_problem_seed(struct chain_problem *problem, uint64_t seed);
/* The problem's start, or a copy with one bit flipped if the thread must inject a fault. */
const struct chain_state *chain_start(struct cpu_thread *thread,
                                      const struct chain_problem *problem,
                                      struct chain_state *scratch);
void chain_verify(struct cpu_thread *thread, const struct chain_problem *problem,
                  const struct chain_state *actual);
