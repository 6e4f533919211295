/* Is the machine as it should be before any load: inventory, driver, baseline. */
#include "harness/verdict/check.h"

#include <math.h>
#include <string.h>

static int count_gpus(const struct machine *machine, bool needs_opencl)
{
    int count = 0;
    for (const struct device *device = machine->devices;
         device < machine->devices + machine->device_count; device++)
        count += device->kind == DEVICE_GPU && !fact_is_true(&device->facts, FACT_OUTSIDE_JOB) &&
                 (!needs_opencl ||
                  (device->is_selected && fact_is_known(&device->facts, FACT_OPENCL_LIBRARY)));
    return count;
}

void check_inventory(const struct evidence *evidence, struct finding *finding)
{
    double expected = evidence->plan->accept.gpus;
    int found = count_gpus(&evidence->ledger->machine, false);
    if (isnan(expected))
        return;
    if (found < expected)
        advise(
            conclude(finding, STATUS_FAIL, "found %d of the %.0f expected GPUs", found, expected),
            "A card is missing or has fallen off the bus. Check its seating and power cables, then "
            "lspci and dmesg.");
    else
        conclude(finding, found > expected ? STATUS_WARN : STATUS_PASS,
                 "found %d GPUs, expected %.0f", found, expected);
}

void check_unplaced_driver(const struct evidence *evidence, struct finding *finding)
{
    if (!fact_is_known(evidence->facts, FACT_DRIVER_PROBLEM))
        return;
    bool may_hide_gpu = count_gpus(&evidence->ledger->machine, true) == 0;
    advise(conclude(finding, may_hide_gpu ? STATUS_INCONCLUSIVE : STATUS_WARN, "%s",
                    fact_text(evidence->facts, FACT_DRIVER_PROBLEM)),
           "Its devices could not be tested. Reinstall that driver, or remove its file from "
           "/etc/OpenCL/vendors.");
}

static const char *kernel_driver_advice(double vendor)
{
    if (vendor == VENDOR_NVIDIA)
        return "Install NVIDIA's driver (Debian: nvidia-driver). If it is installed, dmesg says "
               "why it did not load; Secure Boot may refuse it.";
    if (vendor == VENDOR_AMD)
        return "Load amdgpu and install its firmware (Debian: firmware-amd-graphics), and remove "
               "nomodeset from the kernel's command line.";
    return "Load i915 or xe and install its firmware (Debian: firmware-misc-nonfree). A new GPU "
           "may need a newer kernel.";
}

static const char *opencl_advice(double vendor)
{
    if (vendor == VENDOR_NVIDIA)
        return "Install NVIDIA's OpenCL driver (Debian: nvidia-opencl-icd). A container needs "
               "NVIDIA_DRIVER_CAPABILITIES=compute,utility.";
    if (vendor == VENDOR_AMD)
        return "Install rocm-opencl-icd, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi, and join "
               "the render group.";
    if (vendor == VENDOR_INTEL)
        return "Install intel-opencl-icd, or mesa-opencl-icd with RUSTICL_ENABLE=iris, and join "
               "the render group.";
    return "Install the vendor's OpenCL driver, or mesa-opencl-icd with RUSTICL_ENABLE=panfrost or "
           "freedreno.";
}

static void explain_missing_opencl(const struct evidence *evidence, struct finding *finding)
{
    const struct facts *facts = evidence->facts;
    const char *driver = fact_text(facts, FACT_DRIVER);
    double vendor = fact_number(facts, FACT_VENDOR);
    bool is_spare = evidence->is_integrated && count_gpus(&evidence->ledger->machine, true) > 0;
    enum status status = is_spare ? STATUS_WARN : STATUS_INCONCLUSIVE;
    if (!driver[0] && evidence->device->pci[0])
        advise(
            conclude(finding, status,
                     "no kernel driver is bound to it, so nothing can load it or manage its power"),
            "%s", kernel_driver_advice(vendor));
    else if (text_is(driver, "vfio-pci"))
        advise(conclude(finding, status, "it is bound to vfio-pci, for a virtual machine"),
               "Test it inside the guest, or leave it out with --gpu.");
    else if (text_is(driver, "nouveau"))
        advise(conclude(finding, status,
                        "its driver is nouveau, which offers no OpenCL and leaves most cards at "
                        "their boot clocks"),
               "%s", kernel_driver_advice(vendor));
    else if (fact_is_true(facts, FACT_MIG))
        advise(conclude(finding, status, "it is partitioned by MIG, and OpenCL does not offer it"),
               "Turn MIG off for the burn-in.");
    else if (fact_is_known(facts, FACT_DRIVER_PROBLEM))
        advise(conclude(finding, status, "%s", fact_text(facts, FACT_DRIVER_PROBLEM)),
               "Look in dmesg for a GPU fault. If there is none, reinstall the OpenCL driver.");
    else
        advise(conclude(finding, status, "it is bound to %s, but no OpenCL driver offers it",
                        driver[0] ? driver : "a driver"),
               "%s", opencl_advice(vendor));
}

void check_driver(const struct evidence *evidence, struct finding *finding)
{
    const struct facts *facts = evidence->facts;
    const char *library = fact_text(facts, FACT_OPENCL_LIBRARY);
    if (fact_is_true(facts, FACT_OUTSIDE_JOB) || !evidence->device->is_selected)
        return;
    if (!library[0])
        explain_missing_opencl(evidence, finding);
    else if (text_is(fact_text(facts, FACT_DRIVER), "nouveau"))
        advise(conclude(finding, STATUS_WARN,
                        "its driver is nouveau, which leaves most cards at their boot clocks"),
               "%s", kernel_driver_advice(VENDOR_NVIDIA));
    else if (fact_is_true(facts, FACT_OPENCL_UNREGISTERED))
        advise(conclude(finding, STATUS_WARN,
                        "%s is installed but not registered with the OpenCL loader; heatrun loaded "
                        "it directly",
                        library),
               "So that other programs find it: echo %s > /etc/OpenCL/vendors/%s.icd", library,
               fact_number(facts, FACT_VENDOR) == VENDOR_NVIDIA ? "nvidia" : "gpu");
    else
        conclude(finding, STATUS_PASS, "offered by %s (%s)", fact_text(facts, FACT_OPENCL_PLATFORM),
                 fact_text(facts, FACT_OPENCL_VERSION));
}

static double idle_drift_c(const struct evidence *evidence)
{
    int channel = evidence->device->main_channel[ROLE_TEMPERATURE];
    const struct phase_times *times = &evidence->ledger->phase_times[0];
    if (channel == NONE || !index_set_has(&evidence->idle, 0))
        return NAN;
    double third_s = (times->end_s - times->measure_s) / 3;
    const struct trend *trend = evidence->ledger->channels[channel].trend;
    return trend_mean(trend, times->measure_s, times->measure_s + third_s) -
           trend_mean(trend, times->end_s - third_s, times->end_s);
}

void check_baseline(const struct evidence *evidence, struct finding *finding)
{
    const struct facts *facts = evidence->facts;
    bool is_cpu = evidence->device->kind == DEVICE_CPU;
    struct summary busy = evidence_summary(evidence, ROLE_UTILIZATION, &evidence->idle);
    double drift_c = idle_drift_c(evidence);
    const char *culprit = fact_text(facts, is_cpu ? FACT_BUSY_PROCESS : FACT_COMPUTE_JOB);
    if (!culprit[0] && !is_cpu)
        culprit = fact_text(facts, FACT_HELD_BY);
    if (busy.count >= FEWEST_SAMPLES &&
        busy.median > evidence->thresholds[is_cpu ? BUSY_CPU_UTILIZATION : IDLE_UTILIZATION])
        advise(conclude(finding, STATUS_WARN, "it was %.0f %% busy during idle%s%s", busy.median,
                        culprit[0] ? ", with " : "", culprit),
               "The idle figures are too high and the deltas too low. Close that program and run "
               "again.");
    if (drift_c > evidence->thresholds[UNSETTLED_C])
        advise(conclude(finding, STATUS_WARN, "it cooled by %.0f °C during idle", drift_c),
               "It was still warm from earlier work. Wait a minute, or give a longer --idle.");
    if (busy.count >= FEWEST_SAMPLES)
        conclude(finding, STATUS_PASS, "%.0f %% busy during idle", busy.median);
    else if (!isnan(drift_c) || evidence_median(evidence, ROLE_ASLEEP, &evidence->idle) > 0)
        conclude(finding, STATUS_PASS, "it was settled during idle");
    else
        conclude(finding, STATUS_SKIP, "too few idle readings");
}
