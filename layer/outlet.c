/* The pipe to heatrun. */
#include "layer/layer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A burst of tiny commands waits this long for heatrun to catch up. After that they are counted
 * as dropped, so that a stopped heatrun never holds the program. */
enum { PATIENCE_MS = 200 };

static int pipe_fd = -1;
static ino_t pipe_inode;
static atomic_long dropped;

bool outlet_open(void)
{
    const char *path = getenv(LAYER_PIPE_VARIABLE);
    struct stat status;
    /* Open for reading too, so that no write raises SIGPIPE once heatrun has gone. */
    pipe_fd = path ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    if (pipe_fd < 0 || fstat(pipe_fd, &status) != 0 || !S_ISFIFO(status.st_mode))
        return false;
    pipe_inode = status.st_ino;
    outlet_send(&(struct span){.kind = SPAN_ATTACHED}, 1);
    return true;
}

/* A program may close all descriptors, and open a file of its own under the same number. */
static bool is_still_our_pipe(void)
{
    struct stat status;
    return fstat(pipe_fd, &status) == 0 && S_ISFIFO(status.st_mode) && status.st_ino == pipe_inode;
}

static bool write_spans(const struct span *spans, int count, int patience_ms)
{
    size_t size = (size_t)count * sizeof *spans;
    while (write(pipe_fd, spans, size) < 0)
        if (errno != EAGAIN || poll(&(struct pollfd){pipe_fd, POLLOUT, 0}, 1, patience_ms) == 0)
            return false;
    return true;
}

void outlet_send(struct span *spans, int count)
{
    int saved_errno = errno;
    uint32_t pid = count > 0 ? (uint32_t)getpid() : 0;
    for (int i = 0; i < count; i++)
        spans[i].pid = pid;
    if (count > 0 && is_still_our_pipe()) {
        long lost = atomic_exchange(&dropped, 0);
        if (lost > 0 &&
            !write_spans(&(struct span){.kind = SPAN_DROPPED, .pid = pid, .amount = (double)lost},
                         1, 0))
            dropped += lost + count;
        else if (!write_spans(spans, count, PATIENCE_MS))
            dropped += count;
    }
    errno = saved_errno;
}
