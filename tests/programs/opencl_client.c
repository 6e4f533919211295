/* An ordinary OpenCL program for `heatrun measure --kernels` to look into:
 * opencl_client serial|parallel|threads|fork|crash CALLS LENGTH */
#include "core/text.h"

#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *source = "#define SPIN (__global float *out, uint length) { float x = *out; "
                            "while (length--) x = x * x - 1.9f; *out = x; }\n"
                            "__kernel void first SPIN __kernel void second SPIN";

struct lane {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
    long calls;
};

static void must(cl_int status)
{
    if (status != CL_SUCCESS)
        exit(1);
}

static void open_lanes(struct lane lanes[2], long calls, cl_uint length)
{
    cl_platform_id platform;
    cl_device_id device;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    must(clBuildProgram(program, 1, &device, "", NULL, NULL));
    for (int i = 0; i < 2; i++) {
        lanes[i] = (struct lane){
            clCreateCommandQueue(context, device, 0, NULL),
            clCreateKernel(program, i == 0 ? "first" : "second", NULL),
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(float), &(float){0.5F}, NULL),
            calls};
        must(clSetKernelArg(lanes[i].kernel, 0, sizeof(cl_mem), &lanes[i].buffer));
        must(clSetKernelArg(lanes[i].kernel, 1, sizeof length, &length));
    }
}

static void enqueue(const struct lane *lane)
{
    const size_t one = 1;
    for (long call = 0; call < lane->calls; call++)
        must(clEnqueueNDRangeKernel(lane->queue, lane->kernel, 1, NULL, &one, &one, 0, NULL, NULL));
    must(clFlush(lane->queue));
}

static void await(const struct lane *lane)
{
    float result;
    must(clEnqueueReadBuffer(lane->queue, lane->buffer, CL_TRUE, 0, sizeof result, &result, 0, NULL,
                             NULL));
}

static void *work(void *lane)
{
    enqueue(lane);
    await(lane);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const char *style = argv[1];
    pid_t child = text_is(style, "fork") ? fork() : -1;
    struct lane lanes[2];
    open_lanes(lanes, strtol(argv[2], NULL, 10), (cl_uint)strtoul(argv[3], NULL, 10));
    if (text_is(style, "parallel")) {
        enqueue(&lanes[0]);
        work(&lanes[1]);
        await(&lanes[0]);
    } else if (text_is(style, "threads")) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, &lanes[0]);
        work(&lanes[1]);
        pthread_join(thread, NULL);
    } else {
        work(&lanes[0]);
        if (text_is(style, "crash"))
            (void)raise(SIGSEGV);
        work(&lanes[1]);
    }
    return child > 0 && waitpid(child, NULL, 0) != child;
}
