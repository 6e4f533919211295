#include "core/topology.h"

#include "core/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct path cpu_folder(int cpu)
{
    return path_of("/sys/devices/system/cpu/cpu%d", cpu);
}

struct cpu_place cpu_place_of(int cpu)
{
    struct path folder = cpu_folder(cpu);
    return (struct cpu_place){
        .core = (int)fmax(sysfs_number(folder.text, "topology/core_id"), -1),
        .socket = (int)fmax(sysfs_number(folder.text, "topology/physical_package_id"), -1),
    };
}

double cpu_cache_share_bytes(int cpu, int level)
{
    double share_bytes = NAN;
    FOR_EACH_ENTRY (cache, path_of("%s/cache", cpu_folder(cpu).text).text, "index*") {
        char list[1024];
        struct index_set sharers;
        if (sysfs_number(cache.path.text, "level") == level &&
            !sysfs_is(cache.path.text, "type", "Instruction") &&
            SYSFS_TEXT(cache.path.text, "shared_cpu_list", list) &&
            parse_index_list(list, "", &sharers, NULL))
            share_bytes = sysfs_number(cache.path.text, "size") * 1024 / index_set_count(&sharers);
    }
    return share_bytes;
}

void cpu_info(const char *key, char *out, size_t size)
{
    out[0] = '\0';
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (!out[0] && getline(&line, &capacity, file) > 0) {
        char *value = line;
        if (text_is(text_trim(strsep(&value, ":")), key) && value)
            text_format(out, size, "%s", text_trim(value));
    }
    free(line);
    (void)fclose(file);
}
