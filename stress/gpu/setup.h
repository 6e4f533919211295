/* Chooses a variant that builds and passes its self-test, and calibrates its batches. */
#pragma once

#include "stress/gpu/load.h"

/* On failure the supervisor has been told why. */
bool gpu_load_prepare(struct gpu_load *load);
