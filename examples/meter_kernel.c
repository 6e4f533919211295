/* Meters a looped OpenCL kernel with a named region:
 *
 *   cc meter_kernel.c $(pkg-config --cflags --libs heatrun) -lOpenCL */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <heatrun.h>

#include <time.h>

enum { ITEMS = 1 << 18, TURNS = 2000, SECONDS = 3 };

static const char *source = "__kernel void iterate(__global float *out, uint turns) {"
                            "  float x = get_global_id(0) * 1e-6f;"
                            "  while (turns--) x = fma(x, x, -1.9f);"
                            "  out[get_global_id(0)] = x; }";

static cl_kernel build_kernel(cl_command_queue *queue)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return NULL;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "iterate", NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, ITEMS * sizeof(float), NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){TURNS});
    *queue = clCreateCommandQueue(context, device, 0, NULL);
    return kernel;
}

/* Power sensors are slow, so the region repeats the kernel for some seconds. */
static bool meter(heatrun_run *run, heatrun_error *error)
{
    cl_command_queue queue = NULL;
    const size_t items = ITEMS;
    /* The first region waits for the idle baseline, which an open context would spoil. */
    if (!heatrun_region_begin(run, "set-up", error))
        return false;
    cl_kernel kernel = build_kernel(&queue);
    if (!heatrun_region_end(run, "set-up", error) || !kernel ||
        !heatrun_region_begin(run, "iterate", error))
        return false;
    for (time_t end = time(NULL) + SECONDS; time(NULL) < end; clFinish(queue))
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    return heatrun_region_end(run, "iterate", error);
}

int main(int argc, char **argv)
{
    heatrun_worker_hook(argc, argv);
    heatrun_error error = {"no OpenCL device built the kernel"};
    heatrun_run *run = heatrun_start(HEATRUN_METER, NULL, &error);
    bool is_metered = run && meter(run, &error);
    if (is_metered) {
        heatrun_stop(run);
        while (heatrun_wait(run, -1) != HEATRUN_FINISHED)
            continue;
        heatrun_report *report = heatrun_snapshot(run, &error);
        is_metered = report && heatrun_report_write(report, "text", stdout, &error);
        heatrun_report_free(report);
    }
    heatrun_free(run);
    if (!is_metered)
        (void)fprintf(stderr, "%s\n", error.message);
    return !is_metered;
}
