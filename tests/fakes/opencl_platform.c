/* The fake driver's entry points and devices. It offers the GPUs that name its library file. */
#include "tests/fakes/opencl.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

enum { QUERY_NV_MAJOR = 0x4000, QUERY_NV_MINOR = 0x4001, QUERY_PCI_BUS_INFO = 0x410f };

static struct object platform_object = {.dispatch = &dispatch}, devices[MAX_FAKE_GPUS];

cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (size_out)
        *size_out = size;
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    return CL_SUCCESS;
}

#define ANSWER(type, value) answer(&(type){(type)(value)}, sizeof(type), room, out, size_out)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, room, out, size_out)

cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *out,
                         size_t *size_out)
{
    return ANSWER_TEXT(name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2"
                                                      : "Fake");
}

cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *out,
                      cl_uint *count)
{
    Dl_info library;
    cl_uint found = 0;
    dladdr(devices, &library);
    /* In reverse, because a driver's order need not be the bus's. */
    for (int gpu = MAX_FAKE_GPUS - 1; gpu >= 0 && type & CL_DEVICE_TYPE_GPU; gpu--) {
        if (!sysfs_is(state_folder(gpu).text, "opencl", path_basename(library.dli_fname)) ||
            state_fails_at(gpu, "discovery"))
            continue;
        devices[gpu].dispatch = &dispatch;
        devices[gpu].gpu = gpu;
        if (out && found < room)
            out[found] = (cl_device_id)&devices[gpu];
        found++;
    }
    if (count)
        *count = found;
    return found > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *out,
                       size_t *size_out)
{
    int gpu = ((struct object *)device)->gpu;
    cl_uint capability = (cl_uint)fmax(state_number(gpu, "capability"), 0);
    cl_uint address[] = {0, (cl_uint)state_number(gpu, "bus"), (cl_uint)state_number(gpu, "slot"),
                         0};
    char text[128];
    switch (name) {
    case CL_DEVICE_NAME:
        SYSFS_TEXT(state_folder(gpu).text, "name", text);
        return ANSWER_TEXT(text);
    case CL_DEVICE_VERSION:
    case CL_DRIVER_VERSION:
        return ANSWER_TEXT("OpenCL 1.2");
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(cl_uint, state_number(gpu, "vendor"));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, 2);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, 256);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, 64 << 20);
    case QUERY_NV_MAJOR:
    case QUERY_NV_MINOR:
        return ANSWER(cl_uint, name == QUERY_NV_MAJOR ? capability / 10 : capability % 10);
    case QUERY_PCI_BUS_INFO:
        return answer(address, sizeof address, room, out, size_out);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    if (out && room > 0)
        *out = (cl_platform_id)&platform_object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (text_is(func_name, "clIcdGetPlatformIDsKHR"))
        return (void *)get_platform_ids;
    return text_is(func_name, "clGetPlatformInfo") ? (void *)get_platform_info : NULL;
}
