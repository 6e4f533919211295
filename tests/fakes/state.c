#include "tests/fakes/state.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

struct path state_folder(int gpu)
{
    const char *root = getenv("FAKE_GPUS");
    return path_of("%s/%d", root ? root : "/nonexistent", gpu);
}

double state_number(int gpu, const char *name)
{
    return sysfs_number(state_folder(gpu).text, name);
}

/* One write of a fixed length, so that a reader never sees half a value. */
void state_put(int gpu, const char *name, double value)
{
    int fd = open(path_of("%s/%s", state_folder(gpu).text, name).text,
                  O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    dprintf(fd, "%-24.6f", value);
    close(fd);
}

bool state_fails_at(int gpu, const char *step)
{
    char fault[64];
    SYSFS_TEXT(state_folder(gpu).text, "fault", fault);
    if (!text_ends(fault, step))
        return false;
    if (text_starts(fault, "crash"))
        (void)raise(SIGSEGV);
    while (text_starts(fault, "hang")) {
        (void)signal(SIGTERM, SIG_IGN); /* as a process inside a driver would */
        pause();
    }
    return true;
}
