/* A fake libnvidia-ml.so.1. A reading whose file is missing is "not supported". */
#include "monitor/sensors/nvml_library.h"
#include "tests/fakes/state.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6, TIMEOUT = 10 };

struct nvml_gpu {
    int number;
};

static struct nvml_gpu gpus[MAX_FAKE_GPUS];
static unsigned gpu_count, openings;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int count_opening(int change)
{
    pthread_mutex_lock(&lock);
    openings += (unsigned)change;
    for (unsigned i = 0; i < gpu_count; i++)
        state_put(gpus[i].number, "nvml_openings", openings);
    pthread_mutex_unlock(&lock);
    return NVML_SUCCESS;
}

/* In reverse, because NVML's order need not be the bus's. */
static void find_gpus(void)
{
    for (int number = MAX_FAKE_GPUS - 1; number >= 0; number--)
        if (state_number(number, "in_nvml") > 0)
            gpus[gpu_count++].number = number;
}

int nvmlInit_v2(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_gpus);
    if (gpu_count == 0)
        return NVML_DRIVER_NOT_LOADED;
    return state_fails_at(gpus[0].number, "nvml-start") ? NVML_VERSION_MISMATCH : count_opening(+1);
}

int nvmlShutdown(void)
{
    return count_opening(-1);
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = gpu_count;
    return NVML_SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, nvml_device *gpu)
{
    *gpu = &gpus[index];
    return NVML_SUCCESS;
}

int nvmlDeviceGetPciInfo_v3(nvml_device gpu, struct nvml_pci *pci)
{
    TEXT_SET(pci->address, "00000000:%02X:00.0", (unsigned)state_number(gpu->number, "bus"));
    return NVML_SUCCESS;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, nvml_device *gpu)
{
    for (*gpu = gpus; *gpu < gpus + gpu_count; ++*gpu)
        if (state_number((*gpu)->number, "bus") ==
            (double)strtol(strchr(address, ':') + 1, NULL, 16))
            return NVML_SUCCESS;
    return NOT_FOUND;
}

int nvmlSystemGetDriverVersion(char *out, unsigned size)
{
    text_format(out, size, "580.0");
    return NVML_SUCCESS;
}

int nvmlDeviceGetName(nvml_device gpu, char *out, unsigned size)
{
    return sysfs_text(state_folder(gpu->number).text, "name", out, size) ? NVML_SUCCESS
                                                                         : NOT_SUPPORTED;
}

static int read_wide(nvml_device gpu, const char *name, double scale, uint64_t *out)
{
    if (state_fails_at(gpu->number, "nvml-read"))
        return NVML_GPU_IS_LOST;
    double value = state_number(gpu->number, name);
    *out = isnan(value) ? 0 : (uint64_t)round(value * scale);
    return isnan(value) ? NOT_SUPPORTED : NVML_SUCCESS;
}

static int read_narrow(nvml_device gpu, const char *name, double scale, unsigned *out)
{
    uint64_t value = 0;
    int status = read_wide(gpu, name, scale, &value);
    *out = (unsigned)value;
    return status;
}

#define GETTER(function, name, scale)                                                              \
    int nvmlDeviceGet##function(nvml_device gpu, unsigned *out)                                    \
    {                                                                                              \
        return read_narrow(gpu, name, scale, out);                                                 \
    }

GETTER(PowerUsage, "power_w", 1000)
GETTER(EnforcedPowerLimit, "limit_w", 1000)
GETTER(PowerManagementDefaultLimit, "default_limit_w", 1000)
GETTER(PerformanceState, "pstate", 1)
GETTER(FanSpeed, "fan_percent", 1)
GETTER(UtilizationRates, "busy_percent", 1)
GETTER(CurrPcieLinkGeneration, "generation", 1)
GETTER(CurrPcieLinkWidth, "lanes", 1)
GETTER(MaxPcieLinkGeneration, "top_generation", 1)
GETTER(MaxPcieLinkWidth, "top_lanes", 1)

int nvmlDeviceGetTemperature(nvml_device gpu, int sensor, unsigned *out)
{
    return sensor == 0 ? read_narrow(gpu, "temperature_c", 1, out) : NOT_SUPPORTED;
}

int nvmlDeviceGetTemperatureThreshold(nvml_device gpu, int threshold, unsigned *out)
{
    return threshold == 1 ? read_narrow(gpu, "slowdown_c", 1, out) : NOT_SUPPORTED;
}

int nvmlDeviceGetClockInfo(nvml_device gpu, int domain, unsigned *out)
{
    return read_narrow(gpu, domain == 2 ? "memory_mhz" : "clock_mhz", 1, out);
}

int nvmlDeviceGetMaxClockInfo(nvml_device gpu, int domain, unsigned *out)
{
    return read_narrow(gpu, domain == 2 ? "top_memory_mhz" : "top_clock_mhz", 1, out);
}

int nvmlDeviceGetTotalEnergyConsumption(nvml_device gpu, uint64_t *out)
{
    return read_wide(gpu, "energy_j", 1000, out);
}

/* Under its old name only, as on drivers before 535. */
int nvmlDeviceGetCurrentClocksThrottleReasons(nvml_device gpu, uint64_t *out)
{
    return read_wide(gpu, "reasons", 1, out);
}

int nvmlDeviceGetTotalEccErrors(nvml_device gpu, int is_uncorrected, int is_aggregate,
                                uint64_t *out)
{
    return is_aggregate ? NOT_SUPPORTED
                        : read_wide(gpu, is_uncorrected ? "uncorrected" : "corrected", 1, out);
}

int nvmlDeviceGetRemappedRows(nvml_device gpu, unsigned *corrected, unsigned *uncorrected,
                              unsigned *is_pending, unsigned *has_failed)
{
    *corrected = *uncorrected = *has_failed = 0;
    return read_narrow(gpu, "remap_pending", 1, is_pending);
}

int nvmlDeviceGetComputeRunningProcesses_v3(nvml_device gpu, unsigned *count,
                                            struct nvml_process *processes)
{
    *count = read_narrow(gpu, "job_pid", 1, &processes->pid) == NVML_SUCCESS;
    return NVML_SUCCESS;
}

struct nvml_events {
    nvml_device gpu;
    uint64_t last_xid;
};

int nvmlEventSetCreate(nvml_event_set *events)
{
    *events = calloc(1, sizeof **events);
    return NVML_SUCCESS;
}

int nvmlEventSetFree(nvml_event_set events)
{
    free(events);
    return NVML_SUCCESS;
}

int nvmlDeviceRegisterEvents(nvml_device gpu, uint64_t types, nvml_event_set events)
{
    events->gpu = gpu;
    return types == 8 ? NVML_SUCCESS : NOT_SUPPORTED;
}

int nvmlEventSetWait_v2(nvml_event_set events, struct nvml_event *event, unsigned timeout_ms)
{
    (void)timeout_ms;
    if (read_wide(events->gpu, "xid", 1, &event->xid) != NVML_SUCCESS ||
        event->xid == events->last_xid)
        return TIMEOUT;
    events->last_xid = event->xid;
    return NVML_SUCCESS;
}
