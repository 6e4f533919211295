#include "harness/run/child.h"

#include "core/clock.h"
#include "core/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const double term_patience_s = 0.3;
/* Freeing tens of gigabytes takes this long. A process stuck in a driver never ends. */
static const double kill_patience_s = 5;

/* ocl-icd reads the first variable and the Khronos loader the second. Naming one library keeps
 * another vendor's crash out of this process. */
static char **environment_for(const char *library, struct path settings[2])
{
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    char **variables = calloc(count + 3, sizeof *variables);
    for (size_t i = 0; variables && i < count; i++)
        if (!text_starts(environ[i], "OCL_ICD_VENDORS=") &&
            !text_starts(environ[i], "OCL_ICD_FILENAMES="))
            variables[kept++] = environ[i];
    if (variables && library) {
        settings[0] = path_of("OCL_ICD_VENDORS=%s", library);
        settings[1] = path_of("OCL_ICD_FILENAMES=%s", library);
        variables[kept] = settings[0].text;
        variables[kept + 1] = settings[1].text;
    }
    return variables;
}

/* The child starts with the signals of this thread blocked, and unblocks them once it has chosen
 * which to ignore. Its streams lead nowhere, because drivers print. */
static int spawn(pid_t *pid, const struct child_command *command, int fd)
{
    struct path settings[2];
    char **variables = environment_for(command->opencl_library, settings);
    if (!variables)
        return ENOMEM;
    const char *arguments[] = {"heatrun",     WORKER_FLAG,           WORKER_PROTOCOL,
                               command->role, command->job->subject, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fd, WORKER_FD);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    int status =
        posix_spawn(pid, command->executable, &actions, NULL, (char *const *)arguments, variables);
    posix_spawn_file_actions_destroy(&actions);
    free(variables);
    return status;
}

bool child_spawn(struct child *child, const struct child_command *command, heatrun_error *error)
{
    int ends[2];
    *child = (struct child){.wait_status = -1};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start a worker: %s", strerror(errno));
    int status = spawn(&child->pid, command, ends[1]);
    close(ends[1]);
    if (status != 0) {
        close(ends[0]);
        child->pid = 0;
        return fail(error, "cannot start the worker %s: %s", command->executable, strerror(status));
    }
    child->fd = ends[0];
    child->is_connected = true;
    send(child->fd, command->job, sizeof *command->job, MSG_NOSIGNAL | MSG_DONTWAIT);
    return true;
}

void child_order(const struct child *child, enum order_kind kind, const char *owner)
{
    struct order order = {.kind = kind};
    TEXT_COPY(order.owner, owner);
    if (child->is_connected)
        send(child->fd, &order, sizeof order, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void disconnect(struct child *child)
{
    if (child->is_connected)
        close(child->fd);
    child->is_connected = false;
}

bool child_receive(struct child *child, struct message *message)
{
    /* A child that dies with orders unread resets the line, but its last words are still there. */
    for (int try = 0; child->is_connected && try < 2; try++) {
        ssize_t length = recv(child->fd, message, sizeof *message, MSG_DONTWAIT);
        if (length > 0)
            return true;
        if (length < 0 && errno == EAGAIN)
            return false;
        if (length == 0 || errno != ECONNRESET)
            disconnect(child);
    }
    return false;
}

void child_end(struct child *child, double now_s, double patience_s)
{
    if (child->signals_sent == 0 &&
        (child->next_signal_s == 0 || now_s + patience_s < child->next_signal_s))
        child->next_signal_s = now_s + patience_s;
}

bool child_tend(struct child *child, double now_s)
{
    if (child->pid == 0)
        return true;
    if (!child->is_connected) {
        child_end(child, now_s, kill_patience_s);
        if (waitpid(child->pid, &child->wait_status, WNOHANG) != 0)
            child->pid = 0;
    }
    if (child->pid == 0 || child->next_signal_s == 0 || now_s < child->next_signal_s)
        return child->pid == 0;
    if (child->signals_sent < 2) {
        kill(child->pid, child->signals_sent == 0 ? SIGTERM : SIGKILL);
        child->next_signal_s =
            now_s + (child->signals_sent == 0 ? term_patience_s : kill_patience_s);
    } else {
        disconnect(child);
        waitpid(child->pid, &child->wait_status, WNOHANG);
        child->pid = 0;
    }
    child->signals_sent++;
    return child->pid == 0;
}

void child_describe_exit(const struct child *child, char *out, size_t size)
{
    int status = child->wait_status;
    if (status == -1)
        text_format(out, size, "ended unexpectedly");
    else if (WIFEXITED(status))
        text_format(out, size, "exited unexpectedly with status %d", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGKILL)
        text_format(out, size, "was killed (SIGKILL), perhaps for lack of memory");
    else
        text_format(out, size, "crashed with signal %d (%s)", WTERMSIG(status),
                    strsignal(WTERMSIG(status)));
}

void children_dismiss(struct child *const *children, int count)
{
    for (int i = 0; i < count; i++) {
        disconnect(children[i]); /* which ends a child that can still listen */
        child_end(children[i], clock_now_s(), 0.5);
    }
    for (int i = 0; i < count; i++)
        while (!child_tend(children[i], clock_now_s()))
            clock_sleep_s(0.002);
}
