/* An OpenCL loader layer that reports a program's commands to heatrun. It starts no thread: it
 * collects finished commands whenever the program waits or enqueues, and when it exits. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300

#include "core/span.h"

#include <CL/cl_layer.h>
#include <stdbool.h>

/* The next layer, or the driver. */
extern const struct _cl_icd_dispatch *driver;

/* outlet.c */
bool outlet_open(void);
/* Fills in the process id. */
void outlet_send(struct span *spans, int count);

/* queues.c */
void queues_start(void);
void queue_created(cl_command_queue handle, cl_device_id device, bool is_in_order);
void queue_count_references(cl_command_queue handle, int change);

struct enqueued {
    enum span_kind kind;
    const char *name;
    double bytes;
    double before_s; /* the host's time before the call */
    bool blocks;
};

/* Takes over one reference to the event. */
void queue_track(cl_command_queue handle, cl_event event, const struct enqueued *enqueued);
/* Whether the last command is unfinished, so that a wait for it can be timed by both clocks. */
bool queue_is_busy(cl_command_queue handle);
/* `waited_on` has just been drained by a wait that blocked, or is NULL. */
void queues_collect(cl_command_queue waited_on);

/* devices.c */
struct device_clock;
struct device_clock *device_clock_of(cl_device_id device);
/* Fills in owner and times. The device stamped the command between the host's two times. */
bool device_time_command(struct device_clock *clock, cl_event event, double before_s,
                         double after_s, struct span *span);
