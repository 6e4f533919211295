#include "monitor/sensors/sources.h"

#include "monitor/sensors/probe.h"
#include "monitor/sensors/sensors.h"

static const struct {
    const char *name;
    void (*discover)(void);
} sources[] = {
    {"hwmon", hwmon_discover},         {"nvml", nvml_discover},       {"cpu", cpu_discover},
    {"rapl", rapl_discover},           {"thermal", thermal_discover}, {"amdgpu", amdgpu_discover},
    {"intel-gpu", intel_gpu_discover}, {"devfreq", devfreq_discover}, {"pcie", pcie_discover},
    {"platform", platform_discover},
};

const char *sensor_source_name(int index)
{
    return index < COUNT_OF(sources) ? sources[index].name : NULL;
}

void sensor_source_run(const struct job *job)
{
    for (int i = 0; i < COUNT_OF(sources); i++)
        if (text_is(sources[i].name, job->subject))
            probes_run(job, sources[i].discover);
}
