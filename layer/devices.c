/* Puts each device's event times on the host's clock. */
#include "layer/layer.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>

enum { MAX_CLOCKS = 256, QUERY_PCI_BUS_INFO = 0x410f };

/* One steady offset keeps the order of a device's commands exact. It moves only when an event's
 * stamp would otherwise fall this far outside the call that made it. */
static const double tolerated_drift_s = 1e-3;

struct device_clock {
    cl_device_id device;
    char owner[sizeof((struct span *)0)->owner];
    cl_ulong origin_ns; /* doubles would lose the nanoseconds of a clock that counts from 1970 */
    double origin_s;
};

static struct device_clock clocks[MAX_CLOCKS];
static int clock_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void identify(struct device_clock *clock)
{
    cl_device_type type = 0;
    cl_uint at[4]; /* domain, bus, device, function */
    driver->clGetDeviceInfo(clock->device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type & CL_DEVICE_TYPE_CPU)
        snprintf(clock->owner, sizeof clock->owner, "cpu");
    else if (driver->clGetDeviceInfo(clock->device, QUERY_PCI_BUS_INFO, sizeof at, at, NULL) ==
             CL_SUCCESS)
        snprintf(clock->owner, sizeof clock->owner, "%04x:%02x:%02x.%x", at[0], at[1], at[2],
                 at[3]);
}

struct device_clock *device_clock_of(cl_device_id device)
{
    struct device_clock fresh = {.device = device, .origin_s = NAN};
    identify(&fresh);
    pthread_mutex_lock(&lock);
    int index = 0;
    while (index < clock_count && clocks[index].device != device)
        index++;
    if (index == clock_count && index < MAX_CLOCKS)
        clocks[clock_count++] = fresh;
    pthread_mutex_unlock(&lock);
    return index < MAX_CLOCKS ? &clocks[index] : NULL;
}

static double host_time_s(const struct device_clock *clock, cl_ulong stamp_ns)
{
    return clock->origin_s + (double)(int64_t)(stamp_ns - clock->origin_ns) * 1e-9;
}

bool device_time_command(struct device_clock *clock, cl_event event, double before_s,
                         double after_s, struct span *span)
{
    static const cl_profiling_info moments[] = {
        CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START,
        CL_PROFILING_COMMAND_END};
    double *const times[] = {&span->queued_s, &span->submitted_s, &span->started_s, &span->ended_s};
    cl_ulong stamps_ns[4];
    for (int i = 0; i < 4; i++)
        if (driver->clGetEventProfilingInfo(event, moments[i], sizeof *stamps_ns, &stamps_ns[i],
                                            NULL) != CL_SUCCESS)
            return false;
    pthread_mutex_lock(&lock);
    double queued_s = host_time_s(clock, stamps_ns[0]);
    if (!(queued_s >= before_s - tolerated_drift_s && queued_s <= after_s + tolerated_drift_s)) {
        clock->origin_s = queued_s > after_s ? after_s : before_s;
        clock->origin_ns = stamps_ns[0];
    }
    for (int i = 0; i < 4; i++)
        *times[i] = host_time_s(clock, stamps_ns[i]);
    pthread_mutex_unlock(&lock);
    snprintf(span->owner, sizeof span->owner, "%s", clock->owner);
    return true;
}
