#include "harness/plan/planner.h"

#include "core/numbers.h"
#include "harness/plan/profile.h"

#include <math.h>
#include <string.h>

void plan_take_settings(struct plan *plan, const struct heatrun_options *options)
{
    plan->interval_s = known_or(options->interval_s, plan->interval_s);
    plan->shape.intensity_percent =
        known_or(options->intensity_percent, plan->shape.intensity_percent);
    plan->shape.pulse_period_s = known_or(options->pulse_s, plan->shape.pulse_period_s);
    plan->max_temperature_c = known_or(options->max_temperature_c, plan->max_temperature_c);
    plan->accept.gpus = known_or(options->expected_gpus, plan->accept.gpus);
    plan->is_strict |= options->is_strict;
    plan->stops_on_error |= options->stops_on_error;
    plan->injects_bitflip |= options->injects_bitflip;
    plan->meters_kernels |= options->meters_kernels;
}

static bool read_phases(struct plan *plan, const struct heatrun_options *options,
                        heatrun_error *error)
{
    const char *profile = options->profile.text;
    const char *preset = options->preset[0] ? options->preset : "quick";
    if (profile[0] && !profile_read(fopen(profile, "re"), profile, plan, error))
        return false;
    if (plan->phase_count > 0) {
        TEXT_COPY(plan->name, path_basename(profile));
        return !options->preset[0] ||
               fail(error, "%s has phases of its own, so it cannot go with a preset", profile);
    }
    TEXT_COPY(plan->name, preset);
    text_slug(plan->name);
    const char *text = preset_text(preset, error);
    return text && profile_read(fmemopen((void *)text, strlen(text), "r"), preset, plan, error);
}

/* Sets the length of the phases of one kind, adding one at `index` if there is none. */
static void set_rest(struct plan *plan, enum phase_kind kind, double duration_s, int index)
{
    bool is_found = false;
    for (int i = 0; i < plan->phase_count && !isnan(duration_s); i++) {
        if (plan->phases[i].kind == kind) {
            plan->phases[i].duration_s = duration_s;
            is_found = true;
        }
    }
    if (is_found || isnan(duration_s))
        return;
    struct phase *at = &plan->phases[index];
    memmove(at + 1, at, (size_t)(plan->phase_count++ - index) * sizeof *at);
    *at = (struct phase){.kind = kind, .duration_s = duration_s};
    TEXT_COPY(at->name, phase_kind_names[kind]);
}

static void override_workloads(struct plan *plan, const struct heatrun_options *options)
{
    for (struct phase *phase = plan->phases; phase < plan->phases + plan->phase_count; phase++) {
        if (phase->cpu[0] && options->cpu_workload[0])
            TEXT_COPY(phase->cpu, options->cpu_workload);
        if (phase->gpu[0] && options->gpu_workload[0])
            TEXT_COPY(phase->gpu, options->gpu_workload);
    }
}

bool plan_draft(struct plan *plan, enum plan_mode mode, const struct heatrun_options *options,
                heatrun_error *error)
{
    plan_init(plan, mode);
    if (mode != MODE_BURN) {
        plan_take_settings(plan, options);
        plan_observe(plan, mode == MODE_METER ? known_or(options->idle_s, 3) : 0,
                     known_or(options->duration_s, INFINITY));
        plan->interval_s = known_or(plan->interval_s, mode == MODE_METER ? 0.1 : 0.5);
        return true;
    }
    if (options->cpus.kind == SELECT_NONE && options->gpus.kind == SELECT_NONE)
        return fail(error, "no device is selected");
    if (!read_phases(plan, options, error))
        return false;
    plan_take_settings(plan, options);
    set_rest(plan, PHASE_IDLE, options->idle_s, 0);
    set_rest(plan, PHASE_COOLDOWN, options->cooldown_s, plan->phase_count);
    override_workloads(plan, options);
    return true;
}

static bool selects(const struct machine *machine, enum device_kind kind)
{
    for (int i = 0; i < machine->device_count; i++)
        if (machine->devices[i].kind == kind && machine->devices[i].is_selected)
            return true;
    return false;
}

/* Writes what becomes of one phase, which is none, one or two, and returns the count. */
static int fit_phase(struct phase phase, const struct machine *machine, struct phase *out)
{
    bool shares_cores = selects(machine, DEVICE_OPENCL);
    if (!selects(machine, DEVICE_CPU))
        phase.cpu[0] = '\0';
    if (!shares_cores && !selects(machine, DEVICE_GPU))
        phase.gpu[0] = '\0';
    if (phase.duration_s <= 0 || (phase.kind == PHASE_LOAD && !phase.cpu[0] && !phase.gpu[0]))
        return 0;
    out[0] = phase;
    if (!shares_cores || !phase.cpu[0] || !phase.gpu[0])
        return 1;
    out[0].duration_s /= 2;
    out[1] = out[0];
    out[0].gpu[0] = out[1].cpu[0] = '\0';
    TEXT_APPEND(out[0].name, "-cpu");
    TEXT_APPEND(out[1].name, "-opencl");
    return 2;
}

bool plan_fit(struct plan *plan, const struct machine *machine,
              const struct heatrun_options *options, heatrun_error *error)
{
    struct phase fitted[MAX_PHASES + 4];
    int count = 0;
    double load_s = 0;
    for (int i = 0; i < plan->phase_count; i++)
        count += fit_phase(plan->phases[i], machine, fitted + count);
    if (count > MAX_PHASES)
        return fail(error, "the run would have more than %d phases", MAX_PHASES);
    for (int i = 0; i < count; i++)
        load_s += fitted[i].kind == PHASE_LOAD ? fitted[i].duration_s : 0;
    if (load_s == 0)
        return fail(error, "no phase of '%s' loads a selected device", plan->name);
    for (int i = 0; i < count; i++) {
        plan->phases[i] = fitted[i];
        if (fitted[i].kind == PHASE_LOAD)
            plan->phases[i].duration_s *= known_or(options->load_s, load_s) / load_s;
    }
    plan->phase_count = count;
    /* Finer sampling would fill an overnight journal for nothing. */
    plan->interval_s = known_or(plan->interval_s, plan_total_s(plan) > 600 ? 1 : 0.2);
    return true;
}
