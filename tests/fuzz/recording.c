/* Journals and logs, through every format. The corpus decides which of the two it is. */
#include "core/sysfs.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const formats[] = {"text", "json", "html", "csv", "trace", NULL};
    int fd = memfd_create("recording", 0);
    FILE *sink = fopen("/dev/null", "we");
    if (!sink || write(fd, data, size) != (ssize_t)size)
        abort();
    struct path path = path_of("/proc/self/fd/%d", fd);
    heatrun_error error = {""};
    heatrun_report *report = heatrun_report_open(path.text, &error);
    if (!report && !error.message[0])
        abort();
    for (const char *const *format = formats; report && *format; format++)
        heatrun_report_write(report, *format, sink, NULL);
    heatrun_report_free(report);
    close(fd);
    return fclose(sink);
}
