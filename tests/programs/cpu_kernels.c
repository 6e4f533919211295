/* Runs each CPU workload in each variant that this CPU supports, without libraries, so that it can
 * be cross-compiled. Prints the errors of clean steps, and then those after a flipped bit. */
#include "stress/cpu/workload.h"
#include "stress/stress.h"

#include <inttypes.h>

static bool exercise(const struct cpu_workload *workload, const struct simd_kernels *simd)
{
    static struct job job;
    struct cpu_load load = {
        .job = &job, .simd = simd, .thread_count = 1, .memory_bytes_per_thread = 4 << 20};
    struct cpu_thread thread = {.load = &load};
    if (!workload->prepare(&load) ||
        (workload->prepare_thread && !workload->prepare_thread(&thread)))
        return false;
    for (int step = 0; step < 10; step++) /* all four patterns of the memory test */
        workload->step(&thread);
    uint64_t clean_errors = thread.errors;
    thread.must_flip = true;
    workload->step(&thread);
    printf("%s %s %" PRIu64 " %" PRIu64 "\n", workload->name, simd->name, clean_errors,
           thread.errors);
    return true;
}

int main(void)
{
    for (int i = 0; cpu_workload_name(i); i++) {
        const struct cpu_workload *workload = cpu_workload_find(cpu_workload_name(i));
        for (const struct simd_kernels *const *simd = simd_table; workload && *simd; simd++)
            if ((*simd)->is_supported() && !exercise(workload, *simd))
                return 1;
    }
    return 0;
}
