/* What is refused before any load starts. */
#include "harness/run/supervisor.h"

static const double longest_unguarded_load_s = 300;

static bool supports_its_phases(const struct supervisor *supervisor, int index,
                                heatrun_error *error)
{
    const struct device *device = &supervisor->machine->devices[index];
    const struct heatrun_options *options = &supervisor->run->options;
    const char *variant = device->kind == DEVICE_CPU ? options->cpu_variant : options->gpu_variant;
    for (int phase = 0; phase < supervisor->plan->phase_count; phase++) {
        const char *list = phase_workloads(&supervisor->plan->phases[phase], device);
        char workload[16];
        if (list[0] &&
            !inventory_choose_workload(&supervisor->inventory, index, list, options, workload))
            return fail(error, "%s (%s) does not support the workload '%s'%s%s", device->id,
                        fact_text(&device->facts, FACT_NAME), list,
                        variant[0] ? " in the variant " : "", variant);
    }
    return true;
}

bool admit(const struct supervisor *supervisor, heatrun_error *error)
{
    const struct machine *machine = supervisor->machine;
    for (int i = 0; i < machine->device_count; i++) {
        const struct device *device = &machine->devices[i];
        double load_s = plan_load_s(supervisor->plan, device);
        if (!inventory_can_load(&supervisor->inventory, i) || load_s == 0)
            continue;
        if (!supports_its_phases(supervisor, i, error))
            return false;
        if (supervisor->run->options.forces)
            continue;
        if (fact_is_known(&device->facts, FACT_COMPUTE_JOB))
            return fail(
                error,
                "%s is in use by %s: leave it out with --gpu, or load it anyway with --force",
                device->id, fact_text(&device->facts, FACT_COMPUTE_JOB));
        bool is_physical =
            device->kind == DEVICE_GPU || !fact_is_known(&machine->host, FACT_HYPERVISOR);
        if (is_physical && load_s > longest_unguarded_load_s && !is_guarded(supervisor, i))
            return fail(error,
                        "%s has no temperature sensor, so nothing would guard it: a load of over 5 "
                        "minutes needs --force",
                        device->id);
    }
    return true;
}
