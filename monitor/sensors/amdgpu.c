/* What amdgpu offers beside hwmon: utilisation, DPM tables and throttle reasons. */
#include "monitor/sensors/pci_bus.h"
#include "monitor/sensors/probe.h"
#include "monitor/sensors/sources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct amdgpu {
    int level, throttle;
};

struct dpm_table {
    double lowest_mhz, highest_mhz;
    double level; /* the starred one */
};

/* Fine-grained chips list minimum, current and maximum, so only the outer lines give the range. */
static struct dpm_table read_dpm_table(const char *folder, const char *name)
{
    struct dpm_table table = {NAN, NAN, NAN};
    char text[1024], *rest = text;
    SYSFS_TEXT(folder, name, text);
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *colon;
        long level = strtol(line, &colon, 10);
        if (colon == line || *colon != ':')
            continue; /* the deep-sleep line, "S: 19Mhz" */
        table.highest_mhz = strtod(colon + 1, NULL);
        if (isnan(table.lowest_mhz))
            table.lowest_mhz = table.highest_mhz;
        if (strchr(line, '*'))
            table.level = (double)level;
    }
    return table;
}

static double read_throttle(const char *folder)
{
    enum { FORMAT = 2, CONTENT = 3, HOTSPOT_BIT = 36 };
    unsigned char metrics[256];
    long size = sysfs_bytes(folder, "gpu_metrics", metrics, sizeof metrics);
    long offset = 0; /* of indep_throttle_status, in the versions that have it */
    if (size > CONTENT && metrics[FORMAT] == 1 && metrics[CONTENT] == 3)
        offset = 112;
    if (size > CONTENT && metrics[FORMAT] == 2 && metrics[CONTENT] >= 2 && metrics[CONTENT] <= 4)
        offset = 120;
    uint64_t status = UINT64_MAX; /* which also marks an unfilled field */
    if (offset > 0 && size >= offset + (long)sizeof status)
        memcpy(&status, metrics + offset, sizeof status);
    if (status == UINT64_MAX)
        return NAN;
    const uint64_t hotspot = UINT64_C(1) << HOTSPOT_BIT;
    return (status & 0xff ? THROTTLE_POWER_CAP : 0) | (status & 0xff0000 ? THROTTLE_CURRENT : 0) |
           (status & UINT64_C(0x3fff) << 32 & ~hotspot ? THROTTLE_THERMAL : 0) |
           (status & hotspot ? THROTTLE_HOTSPOT_CLAIM : 0) |
           (status & UINT64_C(3) << 46 ? THROTTLE_PROCHOT : 0);
}

/* The compute driver numbers GPUs in a way of its own. */
static double compute_id_of(const char *address)
{
    char *rest;
    unsigned long domain = strtoul(address, &rest, 16), bus = strtoul(rest + 1, &rest, 16);
    unsigned long location = bus << 8 | strtoul(rest + 1, NULL, 16) << 3;
    double id = NAN;
    FOR_EACH_ENTRY (node, "/sys/class/kfd/kfd/topology/nodes", "*")
        if (sysfs_keyed_number(node.path.text, "properties", "location_id ") == (double)location &&
            sysfs_keyed_number(node.path.text, "properties", "domain ") == (double)domain)
            id = sysfs_number(node.path.text, "gpu_id");
    return id;
}

static void report_compute_jobs(const char *address)
{
    double id = compute_id_of(address);
    FOR_EACH_ENTRY (process, "/sys/class/kfd/kfd/proc", "*")
        FOR_EACH_ENTRY (queue, path_of("%s/queues", process.path.text).text, "*")
            if (sysfs_number(queue.path.text, "gpuid") == id)
                uplink_fact_text(address, FACT_COMPUTE_JOB, "process %s", process.name);
}

static void describe(struct probe *probe)
{
    struct amdgpu *gpu = probe->state;
    const char *folder = probe->folder.text, *owner = probe->owner;
    struct dpm_table core = read_dpm_table(folder, "pp_dpm_sclk");
    struct dpm_table memory = read_dpm_table(folder, "pp_dpm_mclk");
    uplink_fact_number(owner, FACT_CLOCK_MIN_MHZ, core.lowest_mhz);
    uplink_fact_number(owner, FACT_CLOCK_MAX_MHZ, core.highest_mhz);
    uplink_fact_number(owner, FACT_MEMORY_CLOCK_MIN_MHZ, memory.lowest_mhz);
    uplink_fact_number(owner, FACT_MEMORY_CLOCK_MAX_MHZ, memory.highest_mhz);
    double memory_bytes = sysfs_number(folder, "mem_info_vram_total");
    uplink_fact_number(owner, FACT_MEMORY_BYTES, memory_bytes);
    uplink_fact_number(owner, FACT_FREE_MEMORY_BYTES,
                       memory_bytes - sysfs_number(folder, "mem_info_vram_used"));
    char text[96];
    SYSFS_TEXT(folder, "vbios_version", text);
    uplink_fact_text(owner, FACT_VBIOS, "%s", text);
    SYSFS_TEXT(folder, "power_dpm_force_performance_level", text);
    uplink_fact_text(owner, FACT_PERFORMANCE_LEVEL, "%s", text);
    report_compute_jobs(owner);

    probe_add_file(probe, (struct sensor){ROLE_UTILIZATION, 1, .label = "gpu_busy_percent"},
                   "gpu_busy_percent", 1);
    gpu->level = gpu->throttle = NONE;
    if (path_exists(folder, "pp_dpm_sclk"))
        gpu->level = probe_add(probe, (struct sensor){ROLE_DPM_LEVEL, 1, .label = "pp_dpm_sclk"});
    if (path_exists(folder, "gpu_metrics"))
        gpu->throttle = probe_add(
            probe,
            (struct sensor){ROLE_THROTTLE, 1, .label = "gpu_metrics",
                            .reason = "this version of gpu_metrics has no common throttle field"});
}

static void read_gpu(struct probe *probe)
{
    const struct amdgpu *gpu = probe->state;
    probe_set(probe, gpu->level, read_dpm_table(probe->folder.text, "pp_dpm_sclk").level);
    probe_set(probe, gpu->throttle, read_throttle(probe->folder.text));
}

void amdgpu_discover(void)
{
    static const struct probe_kind kind = {describe, read_gpu, .state_size = sizeof(struct amdgpu),
                                           .wakes_device = true};
    struct pci_gpu gpus[MAX_DEVICES];
    for (int i = 0, count = pci_find_gpus(gpus); i < count; i++)
        if (text_is(gpus[i].driver, "amdgpu"))
            probe_start(&kind, gpus[i].address, pci_folder(gpus[i].address).text, NULL);
}
