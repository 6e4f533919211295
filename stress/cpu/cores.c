#include "stress/cpu/cores.h"

#include "core/clock.h"
#include "core/numbers.h"
#include "core/topology.h"

#include <math.h>

enum { FEWEST_LIKE_CORES = 3 };

double measure_clock_mhz(void)
{
    enum { TRIES = 3, TURNS = 500, ADDITIONS = 100 };
    double best_s = INFINITY;
    for (int try = 0; try < TRIES; try++) {
        /* Register to register: newer cores fold additions of constants away. */
        unsigned long sum = 1, addend = (unsigned long)try;
        double start_s = clock_now_s();
        for (int turn = 0; turn < TURNS; turn++) {
#if defined(__x86_64__)
            __asm__ volatile(".rept 100\n add %1, %0\n .endr" : "+r"(sum) : "r"(addend));
#elif defined(__aarch64__)
            __asm__ volatile(".rept 100\n add %0, %0, %1\n .endr" : "+r"(sum) : "r"(addend));
#else
            return NAN * (double)(sum + addend);
#endif
        }
        best_s = fmin(best_s, clock_now_s() - start_s);
    }
    return TURNS * ADDITIONS / best_s / 1e6;
}

static int loaded_siblings(int cpu, const struct index_set *loaded)
{
    char list[256];
    struct index_set siblings;
    if (!SYSFS_TEXT(cpu_folder(cpu).text, "topology/thread_siblings_list", list) ||
        !parse_index_list(list, "", &siblings, NULL))
        return 1;
    for (int i = 0; i < COUNT_OF(siblings.words); i++)
        siblings.words[i] &= loaded->words[i];
    return index_set_count(&siblings);
}

struct core_kind {
    double top_khz, l2_bytes, l3_bytes;
    int siblings;
};

static bool are_alike(const struct core_kind *a, const struct core_kind *b)
{
    /* Favoured cores boost a few percent higher, yet run like the rest under full load. */
    return fabs(a->top_khz - b->top_khz) <= 0.06 * a->top_khz && a->l2_bytes == b->l2_bytes &&
           a->l3_bytes == b->l3_bytes && a->siblings == b->siblings;
}

bool find_slowest_core(const struct core_rate *rates, int count, const struct index_set *loaded,
                       struct core_rates_message *slowest)
{
    struct core_kind kinds[MAX_CPUS];
    for (int i = 0; i < count; i++) {
        int cpu = rates[i].cpu;
        kinds[i] = (struct core_kind){
            known_or(sysfs_number(cpu_folder(cpu).text, "cpufreq/cpuinfo_max_freq"), 0),
            known_or(cpu_cache_share_bytes(cpu, 2), 0), known_or(cpu_cache_share_bytes(cpu, 3), 0),
            loaded_siblings(cpu, loaded)};
    }
    *slowest = (struct core_rates_message){.share = INFINITY};
    for (int i = 0; i < count; i++) {
        double like_rates[MAX_CPUS];
        int like_count = 0;
        for (int j = 0; j < count; j++)
            if (are_alike(&kinds[i], &kinds[j]))
                like_rates[like_count++] = rates[j].rate;
        double share = rates[i].rate / median_of(like_rates, like_count);
        if (like_count >= FEWEST_LIKE_CORES && share < slowest->share)
            *slowest = (struct core_rates_message){rates[i].cpu, like_count, share};
    }
    return isfinite(slowest->share);
}
