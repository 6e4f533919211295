/* A fake OpenCL driver, loaded by the real loader. It works out a kernel's results at once and
 * lets the event complete later, so that many fake GPUs can be busy at little cost. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300

#include "tests/fakes/state.h"

#include <CL/cl_icd.h>
#include <stdatomic.h>

enum { MAX_ARGUMENTS = 8, MAX_PROBLEMS = 4096 };

/* One type serves as every kind of handle. */
struct object {
    const cl_icd_dispatch *dispatch;
    int gpu;
    atomic_int references;
    void *memory;   /* a buffer's bytes, or a kernel's solved problems */
    char text[256]; /* a program's options, or a kernel's name */
    const struct object *program;
    union argument {
        uint32_t number;
        struct object *buffer;
    } arguments[MAX_ARGUMENTS];
    double queued_s, started_s, ended_s; /* an event's; a queue keeps its last command's end */
    cl_int failure;
    void *queue;
};

/* opencl_platform.c */
cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out);
cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *out,
                         size_t *size_out);
cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *out,
                      cl_uint *count);
cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *out,
                       size_t *size_out);
/* opencl_calls.c */
extern const cl_icd_dispatch dispatch;
/* opencl_kernels.c: does the work of heatrun's "burn" kernel, and returns its rounds. */
uint32_t emulate_burn(struct object *kernel, size_t items, size_t group_size);
