/* A source finds its hardware and starts a probe for each piece. */
#pragma once

void hwmon_discover(void);
void nvml_discover(void);
void cpu_discover(void);
void rapl_discover(void);
void thermal_discover(void);
void amdgpu_discover(void);
void intel_gpu_discover(void);
void devfreq_discover(void);
void pcie_discover(void);
void platform_discover(void);
