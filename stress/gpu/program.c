/* Builds OpenCL programs, including those that need NVIDIA's sm_90a target. */
#include "kernels/opencl/sources.h"
#include "stress/gpu/gpu.h"

#include <stdlib.h>
#include <string.h>

static bool compile(struct gpu *gpu, const char *options)
{
    cl_int status = clBuildProgram(gpu->program, 1, &gpu->device, options, NULL, NULL);
    if (status != CL_BUILD_PROGRAM_FAILURE)
        return gpu_ok(gpu, status, "building the kernel");
    size_t size = 0;
    clGetProgramBuildInfo(gpu->program, gpu->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return gpu_fail(gpu, "the kernel did not build");
    clGetProgramBuildInfo(gpu->program, gpu->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *first_error = strstr(log, "error") ? strstr(log, "error") : text_trim(log);
    gpu_fail(gpu, "the kernel did not build: %.*s", (int)strcspn(first_error, "\n"), first_error);
    free(log);
    return false;
}

static void blank_out(char *text, const char *marker)
{
    while ((text = strstr(text, marker)))
        memset(text, ' ', strlen(marker));
}

/* NVIDIA's program binary is PTX text. Returns it with room for one more letter, or NULL. */
static char *read_ptx(const struct gpu *gpu)
{
    size_t size = 0;
    clGetProgramInfo(gpu->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    char *ptx = calloc(size + 2, 1), *binaries[] = {ptx};
    if (ptx)
        clGetProgramInfo(gpu->program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL);
    return ptx;
}

/* See kernels/opencl/wgmma.cl. */
static bool rebuild_for_sm_90a(struct gpu *gpu)
{
    static const char target[] = ".target sm_90";
    char *ptx = read_ptx(gpu);
    char *suffix = ptx ? strstr(ptx, target) : NULL;
    if (!suffix) {
        free(ptx);
        return gpu_fail(gpu, "the driver's program binary is not PTX for sm_90");
    }
    suffix += strlen(target);
    if (*suffix != 'a') {
        memmove(suffix + 1, suffix, strlen(suffix));
        *suffix = 'a';
    }
    blank_out(ptx, "/*sm_90a");
    blank_out(ptx, "sm_90a*/");

    cl_int status;
    size_t size = strlen(ptx) + 1;
    const unsigned char *binary = (const unsigned char *)ptx;
    clReleaseProgram(gpu->program);
    gpu->program =
        clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &size, &binary, NULL, &status);
    free(ptx);
    return gpu_ok(gpu, status, "loading the PTX") && compile(gpu, "");
}

bool gpu_build(struct gpu *gpu, const char *source, const char *options)
{
    const char *sources[] = {opencl_common, source};
    cl_int status;
    gpu->program = clCreateProgramWithSource(gpu->context, 2, sources, NULL, &status);
    return gpu_ok(gpu, status, "creating a program") && compile(gpu, options) &&
           (!strstr(source, "/*sm_90a") || rebuild_for_sm_90a(gpu));
}
