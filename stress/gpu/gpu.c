#include "stress/gpu/gpu.h"

#include "core/allowance.h"

#include <math.h>

bool gpu_fail(struct gpu *gpu, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(gpu->problem, sizeof gpu->problem, format, arguments);
    va_end(arguments);
    return false;
}

static const char *status_words(cl_int status)
{
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "device memory could not be allocated";
    case CL_OUT_OF_RESOURCES:
        return "out of resources, which is also how drivers report a reset";
    case CL_OUT_OF_HOST_MEMORY:
        return "out of host memory";
    case CL_INVALID_COMMAND_QUEUE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return "the device was reset or lost";
    default:
        return "the driver refused";
    }
}

bool gpu_ok(struct gpu *gpu, cl_int status, const char *action)
{
    return status == CL_SUCCESS ||
           gpu_fail(gpu, "%s failed: %s (OpenCL error %d)", action, status_words(status), status);
}

bool gpu_open(struct gpu *gpu)
{
    cl_int status;
    gpu->context = clCreateContext(NULL, 1, &gpu->device, NULL, NULL, &status);
    if (!gpu_ok(gpu, status, "opening a context"))
        return false;
    gpu->queue =
        clCreateCommandQueue(gpu->context, gpu->device, CL_QUEUE_PROFILING_ENABLE, &status);
    return gpu_ok(gpu, status, "opening a queue");
}

void gpu_close(struct gpu *gpu)
{
    while (gpu->kernel_count > 0)
        clReleaseKernel(gpu->kernels[--gpu->kernel_count]);
    while (gpu->buffer_count > 0)
        clReleaseMemObject(gpu->buffers[--gpu->buffer_count]);
    if (gpu->program)
        clReleaseProgram(gpu->program);
    if (gpu->queue)
        clReleaseCommandQueue(gpu->queue);
    if (gpu->context)
        clReleaseContext(gpu->context);
    gpu->program = NULL;
    gpu->queue = NULL;
    gpu->context = NULL;
}

uint64_t gpu_number(cl_device_id device, cl_device_info property)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    size_t size = 0;
    if (clGetDeviceInfo(device, property, sizeof value, &value, &size) != CL_SUCCESS)
        return 0;
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

double gpu_usable_bytes(const struct gpu *gpu)
{
    /* The context itself takes some of what was free. A desktop, which shows as memory in use,
     * needs room to grow. */
    double total_bytes = gpu->offer.memory_bytes, free_bytes = gpu->job->free_memory_bytes;
    double bytes = isnan(free_bytes)
                       ? total_bytes * 0.8
                       : fmax(fmin(free_bytes, total_bytes) * 0.97 - 600e6, free_bytes / 2);
    if (gpu->offer.shares_host_memory)
        bytes = fmin(total_bytes * 0.8, allowed_memory_bytes() / 5);
    return fmin(bytes, gpu->job->memory_limit_bytes);
}

static cl_mem create_buffer(struct gpu *gpu, cl_mem_flags flags, size_t bytes, void *contents)
{
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    cl_mem buffer = NULL;
    if (gpu->buffer_count < MAX_BUFFERS)
        buffer = clCreateBuffer(gpu->context, flags, bytes, contents, &status);
    if (!gpu_ok(gpu, status, "allocating a buffer"))
        return NULL;
    gpu->buffers[gpu->buffer_count++] = buffer;
    return buffer;
}

cl_mem gpu_buffer(struct gpu *gpu, size_t bytes, void *contents)
{
    return create_buffer(gpu, contents ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE, bytes, contents);
}

void *gpu_pinned(struct gpu *gpu, size_t bytes)
{
    cl_mem buffer = create_buffer(gpu, CL_MEM_ALLOC_HOST_PTR, bytes, NULL);
    if (!buffer)
        return NULL;
    cl_int status;
    void *memory = clEnqueueMapBuffer(gpu->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      bytes, 0, NULL, NULL, &status);
    return gpu_ok(gpu, status, "mapping host memory") ? memory : NULL;
}

cl_kernel gpu_kernel(struct gpu *gpu, const char *name)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(gpu->program, name, &status);
    if (!gpu_ok(gpu, status, "creating a kernel"))
        return NULL;
    gpu->kernels[gpu->kernel_count++] = kernel;
    return kernel;
}

bool gpu_launch(struct gpu *gpu, cl_kernel kernel, const struct kernel_argument *arguments,
                int argument_count, size_t items, size_t group_size, cl_event *event)
{
    cl_int status = CL_SUCCESS;
    for (int i = 0; i < argument_count && status == CL_SUCCESS; i++)
        status = clSetKernelArg(kernel, (cl_uint)i, arguments[i].size, arguments[i].value);
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &items,
                                        group_size ? &group_size : NULL, 0, NULL, event);
    return gpu_ok(gpu, status, "launching a kernel");
}

size_t gpu_group_size(const struct gpu *gpu, cl_kernel kernel, size_t wanted)
{
    size_t most = wanted;
    clGetKernelWorkGroupInfo(kernel, gpu->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most,
                             NULL);
    size_t device_most = gpu_number(gpu->device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    while (wanted > 1 && (wanted > most || wanted > device_most))
        wanted /= 2;
    return wanted;
}
