/* From options to a plan: first on its own, then fitted to the devices that were found. */
#pragma once

#include "harness/plan/options.h"

/* Overrides the plan's settings by those that the options give. */
void plan_take_settings(struct plan *plan, const struct heatrun_options *options);
bool plan_draft(struct plan *plan, enum plan_mode mode, const struct heatrun_options *options,
                heatrun_error *error);
/* Drops what no selected device would run, and makes opencl0 take turns with the CPU. */
bool plan_fit(struct plan *plan, const struct machine *machine,
              const struct heatrun_options *options, heatrun_error *error);
