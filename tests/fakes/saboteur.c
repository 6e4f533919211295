/* Preloaded to break what lies under heatrun: a real driver's arithmetic, the disk, the clocks.
 * Each fault is a file in $SABOTAGE, so that a test can start it in the middle of a run. */
#include "core/sysfs.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static const char *faults(void)
{
    const char *folder = getenv("SABOTAGE");
    return folder ? folder : "/nonexistent";
}

/* Puts the text of "replacement" in place of the text of "original" in each program's source. */
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    char original[256], replacement[256], *changed = NULL;
    const char *last = strings[count - 1];
    const char *at = SYSFS_TEXT(faults(), "original", original) ? strstr(last, original) : NULL;
    SYSFS_TEXT(faults(), "replacement", replacement);
    if (at && asprintf(&changed, "%.*s%s%s", (int)(at - last), last, replacement,
                       at + strlen(original)) > 0)
        strings[count - 1] = changed;
    cl_program program =
        REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
    strings[count - 1] = last;
    free(changed);
    return program;
}

int fdatasync(int fildes)
{
    while (path_exists(faults(), "disk_hangs"))
        usleep(10000);
    if (!path_exists(faults(), "disk_is_full"))
        return REAL(fdatasync)(fildes);
    errno = ENOSPC;
    return -1;
}

/* A suspended system moves the boot clock and the calendar, and not the monotonic clock. */
int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    int status = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (clock_id == CLOCK_BOOTTIME || clock_id == CLOCK_REALTIME)
        tp->tv_sec += (time_t)fmax(sysfs_number(faults(), "suspended_s"), 0);
    return status;
}
