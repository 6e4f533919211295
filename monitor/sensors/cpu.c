/* The CPUs' clocks, utilisation and throttle counters. */
#include "core/allowance.h"
#include "core/topology.h"
#include "monitor/sensors/probe.h"
#include "monitor/sensors/sources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char cpus_folder[] = "/sys/devices/system/cpu";

/* /proc/stat starts with a line for all CPUs together, and then has one for each. */
static int count_running_cpus(void)
{
    FILE *file = fopen("/proc/stat", "re");
    int count = -1;
    for (char line[256]; file && fgets(line, sizeof line, file) && text_starts(line, "cpu");)
        count++;
    if (file)
        (void)fclose(file);
    return count;
}

/* The CPUs that this process may use, if a mask narrows them; else all that sysfs shows. */
static struct index_set watched_cpus(void)
{
    struct index_set allowed = allowed_cpus(), shown = {0};
    if (index_set_count(&allowed) < count_running_cpus())
        return allowed;
    FOR_EACH_ENTRY (cpu, cpus_folder, "cpu[0-9]*") {
        long number = strtol(cpu.name + strlen("cpu"), NULL, 10);
        if (number < MAX_CPUS && sysfs_number(cpu.path.text, "online") != 0)
            index_set_add(&shown, (int)number);
    }
    return shown;
}

/* Reading hundreds of files ten times a second would itself load a core. */
static void slow_down_for(struct probe *probe, const struct index_set *cpus)
{
    probe->period_s = fmax(probe->period_s, floor(index_set_count(cpus) / 32.0) * 0.2);
    probe->period_s = fmin(probe->period_s, 1);
}

static void describe_clocks(struct probe *probe)
{
    const struct index_set *cpus = probe->source_data;
    double lowest_khz = NAN, highest_khz = NAN, cap_khz = NAN;
    char governor[64] = "", label[16];
    slow_down_for(probe, cpus);
    for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
        if (!index_set_has(cpus, cpu))
            continue;
        struct path folder = path_of("%s/cpufreq", cpu_folder(cpu).text);
        struct sensor sensor = {ROLE_CLOCK, 1, .label = TEXT_SET(label, "cpu%d", cpu),
                                .is_per_cpu = true, .cpu = cpu};
        probe_add_file(probe, sensor, path_of("cpu%d/cpufreq/scaling_cur_freq", cpu).text, 1e-3);
        lowest_khz = fmin(lowest_khz, sysfs_number(folder.text, "cpuinfo_min_freq"));
        highest_khz = fmax(highest_khz, sysfs_number(folder.text, "cpuinfo_max_freq"));
        cap_khz = fmax(cap_khz, sysfs_number(folder.text, "scaling_max_freq"));
        if (!governor[0])
            SYSFS_TEXT(folder.text, "scaling_governor", governor);
    }
    uplink_fact_number(OWNER_CPU, FACT_CLOCK_MIN_MHZ, lowest_khz / 1000);
    uplink_fact_number(OWNER_CPU, FACT_CLOCK_MAX_MHZ, highest_khz / 1000);
    uplink_fact_number(OWNER_CPU, FACT_CLOCK_CAP_MHZ, cap_khz / 1000);
    uplink_fact_text(OWNER_CPU, FACT_GOVERNOR, "%s", governor);
}

struct usage {
    struct {
        int handle;
        double busy, stolen, all; /* ticks so far */
    } cpus[MAX_CPUS];
    int steal_handle;
};

static void describe_usage(struct probe *probe)
{
    struct usage *usage = probe->state;
    struct index_set cpus = allowed_cpus();
    char label[16];
    /* The kernel counts in ticks of 10 ms. */
    probe->period_s = fmax(probe->period_s, 0.2);
    slow_down_for(probe, &cpus);
    for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
        struct sensor sensor = {ROLE_UTILIZATION, 1, .label = TEXT_SET(label, "cpu%d", cpu),
                                .is_per_cpu = true, .cpu = cpu};
        usage->cpus[cpu].handle = index_set_has(&cpus, cpu) ? probe_add(probe, sensor) : NONE;
        usage->cpus[cpu].all = NAN;
    }
    usage->steal_handle =
        probe_add(probe, (struct sensor){ROLE_STEAL, 1, .label = "taken by a hypervisor"});
}

static void read_usage(struct probe *probe)
{
    enum { IDLE = 3, IOWAIT = 4, STEAL = 7 };
    struct usage *usage = probe->state;
    FILE *file = fopen("/proc/stat", "re");
    if (!file)
        return;
    double stolen_ticks = 0, all_ticks = 0;
    for (char line[256]; fgets(line, sizeof line, file) && text_starts(line, "cpu");) {
        char *rest = line + strlen("cpu");
        long cpu = *rest == ' ' ? MAX_CPUS : strtol(rest, &rest, 10);
        if (cpu < 0 || cpu >= MAX_CPUS || usage->cpus[cpu].handle == NONE)
            continue;
        double ticks[STEAL + 1], all = 0;
        for (int i = 0; i <= STEAL; i++)
            all += ticks[i] = (double)strtoull(rest, &rest, 10);
        double busy = all - ticks[IDLE] - ticks[IOWAIT] - ticks[STEAL];
        double elapsed = all - usage->cpus[cpu].all;
        if (elapsed > 0)
            probe_set(probe, usage->cpus[cpu].handle,
                      fmin(100 * (busy - usage->cpus[cpu].busy) / elapsed, 100));
        stolen_ticks += ticks[STEAL] - usage->cpus[cpu].stolen;
        all_ticks += elapsed;
        usage->cpus[cpu].busy = busy;
        usage->cpus[cpu].stolen = ticks[STEAL];
        usage->cpus[cpu].all = all;
    }
    (void)fclose(file);
    probe_set(probe, usage->steal_handle, 100 * stolen_ticks / all_ticks);
}

struct throttling {
    int handle;
    double episodes;
};

/* Only growth matters, so a package's count may as well be added once for each of its CPUs. */
static double count_episodes(const struct index_set *cpus)
{
    double episodes = NAN;
    for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
        if (!index_set_has(cpus, cpu))
            continue;
        struct path folder = path_of("%s/thermal_throttle", cpu_folder(cpu).text);
        double core = sysfs_number(folder.text, "core_throttle_count");
        if (!isnan(core))
            episodes = fmax(episodes, 0) + core +
                       fmax(sysfs_number(folder.text, "package_throttle_count"), 0);
    }
    return episodes;
}

static void describe_throttling(struct probe *probe)
{
    struct throttling *throttling = probe->state;
    probe->period_s = fmax(probe->period_s, 1);
    throttling->episodes = count_episodes(probe->source_data);
    if (!isnan(throttling->episodes))
        throttling->handle =
            probe_add(probe, (struct sensor){ROLE_THROTTLE, 1, .label = "throttle counters"});
}

static void read_throttling(struct probe *probe)
{
    struct throttling *throttling = probe->state;
    double episodes = count_episodes(probe->source_data);
    probe_set(probe, throttling->handle, episodes > throttling->episodes ? THROTTLE_THERMAL : 0);
    throttling->episodes = episodes;
}

void cpu_discover(void)
{
    static const struct probe_kind kinds[] = {
        {.describe = describe_clocks},
        {describe_usage, read_usage, .state_size = sizeof(struct usage)},
        {describe_throttling, read_throttling, .state_size = sizeof(struct throttling)},
    };
    static struct index_set cpus;
    cpus = watched_cpus();
    for (int i = 0; i < COUNT_OF(kinds); i++)
        probe_start(&kinds[i], OWNER_CPU, cpus_folder, &cpus);
}
