/* Where a logical CPU sits. */
#pragma once

#include "core/sysfs.h"

struct cpu_place {
    int core, socket; /* -1 if unknown */
};

struct path cpu_folder(int cpu);
struct cpu_place cpu_place_of(int cpu);
/* This CPU's share of its data cache at `level`, or NaN. */
double cpu_cache_share_bytes(int cpu, int level);
/* The value of a line of /proc/cpuinfo, or empty. */
void cpu_info(const char *key, char *out, size_t size);
