/* Preloaded beside umockdev, which before its fix for github.com/martinpitt/umockdev/issues/252 can
 * hand one thread's signal mask to another. Its changes of the mask are ignored here. */
#include <dlfcn.h>
#include <signal.h>
#include <string.h>

int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask)
{
    Dl_info caller;
    if (dladdr(__builtin_return_address(0), &caller) && strstr(caller.dli_fname, "umockdev"))
        return 0;
    return sigprocmask(how, newmask, oldmask);
}
