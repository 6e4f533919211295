/* A demanding host for libheatrun: threaded, with OpenCL, libsensors, a child, signal handlers and
 * a locale of its own. It prints the report, and exits 1 with a reason if the library misbehaves.
 */
#include "heatrun.h"

#include <CL/cl.h>
#include <dirent.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <sensors/sensors.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition) expect(condition, #condition)

enum { CHILD_STATUS = 42, CLASSIC_SIGNALS = 32 };

static void expect(bool holds, const char *claim)
{
    if (!holds) {
        (void)fprintf(stderr, "not so: %s\n", claim);
        exit(1);
    }
}

/* The library has a function of this name, which must stay its own. */
int fail(void);
int fail(void)
{
    abort();
}

static int count_descriptors(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder))
        count++;
    return folder && closedir(folder) == 0 ? count : -1;
}

static void *take_snapshots(void *run)
{
    while (heatrun_wait(run, 20) != HEATRUN_FINISHED)
        heatrun_report_free(heatrun_snapshot(run, NULL));
    return NULL;
}

static heatrun_run *start(heatrun_mode mode, const char *worker)
{
    const char *const settings[][2] = {{"worker", worker},  {"cpu", "none"},
                                       {"idle", "0.5"},     {"load", "1.5"},
                                       {"cooldown", "0.5"}, {"interval", "0.1"}};
    heatrun_error error;
    heatrun_options *options = heatrun_options_new();
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        EXPECT(heatrun_options_set(options, settings[i][0], settings[i][1], NULL));
    EXPECT(!heatrun_options_set(options, "load", "soon", &error) && strstr(error.message, "soon"));
    heatrun_run *run = heatrun_start(mode, options, &error);
    heatrun_options_free(options);
    EXPECT(run != NULL);
    return run;
}

static void list_devices(const char *worker)
{
    heatrun_run *run = start(HEATRUN_DEVICES, worker);
    take_snapshots(run);
    heatrun_report *report = heatrun_snapshot(run, NULL);
    const heatrun_node *gpu =
        heatrun_item(heatrun_child(heatrun_report_root(report), "devices"), 1);
    EXPECT(gpu && strcmp(heatrun_text(gpu, "id"), "gpu0") == 0);
    heatrun_report_free(report);
    heatrun_free(run);
}

static void burn(const char *worker)
{
    heatrun_run *run = start(HEATRUN_BURN, worker);
    pthread_t onlooker;
    pthread_create(&onlooker, NULL, take_snapshots, run);
    while (heatrun_wait(run, 0) != HEATRUN_FINISHED)
        EXPECT(poll(&(struct pollfd){heatrun_fd(run), POLLIN, 0}, 1, 20000) == 1);
    pthread_join(onlooker, NULL);
    heatrun_report *report = heatrun_snapshot(run, NULL);
    heatrun_free(run);
    EXPECT(report && heatrun_report_write(report, "json", stdout, NULL));
    EXPECT(!heatrun_report_write(report, "csv", stdout, NULL));
    heatrun_report_free(report);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2 && setlocale(LC_ALL, ""));
    pid_t child = fork();
    if (child == 0)
        _exit(CHILD_STATUS);
    cl_uint platforms = 0;
    EXPECT(sensors_init(NULL) == 0 && clGetPlatformIDs(0, NULL, &platforms) == CL_SUCCESS);
    struct sigaction before[CLASSIC_SIGNALS], after;
    for (int number = 1; number < CLASSIC_SIGNALS; number++)
        sigaction(number, NULL, &before[number]);
    list_devices(argv[1]);
    /* Only now: umockdev keeps a socket for jansson's one read of /dev/urandom. */
    int descriptors = count_descriptors(), status;

    burn(argv[1]);

    for (int number = 1; number < CLASSIC_SIGNALS; number++)
        EXPECT(sigaction(number, NULL, &after) == 0 &&
               after.sa_handler == before[number].sa_handler);
    EXPECT(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == CHILD_STATUS);
    EXPECT(waitpid(-1, NULL, WNOHANG) == -1);
    EXPECT(count_descriptors() == descriptors);
    EXPECT(strcmp(localeconv()->decimal_point, ",") == 0);
    EXPECT(sensors_get_detected_chips(NULL, &(int){0}) != NULL);
    sensors_cleanup();
    return 0;
}
