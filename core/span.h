/* One OpenCL command or kernel build, from heatrun's own workers or from the layer. */
#pragma once

#include <stdint.h>

enum span_kind {
    SPAN_KERNEL,
    SPAN_TRANSFER,
    SPAN_BUILD,
    SPAN_TIMER,    /* a wait timed twice: by the host (start to end) and by events (amount) */
    SPAN_ATTACHED, /* a process has loaded the layer */
    SPAN_DROPPED,  /* `amount` commands went unrecorded */
    SPAN_KIND_COUNT
};

struct span {
    uint32_t kind;
    uint32_t queue;
    uint32_t pid;
    char owner[20]; /* a PCI address, "cpu", or empty if unknown */
    double queued_s, submitted_s, started_s, ended_s; /* on the host's monotonic clock */
    double amount;                                    /* bytes, for a transfer */
    char name[184];
};

/* Whole spans fill a pipe's atomic write, so writers never interleave. */
_Static_assert(4096 % sizeof(struct span) == 0, "spans must divide PIPE_BUF");

#define LAYER_PIPE_VARIABLE "HEATRUN_LAYER_PIPE"
