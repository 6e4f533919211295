/* CPU power from the RAPL energy counters, which AMD CPUs have too. */
#include "monitor/sensors/probe.h"
#include "monitor/sensors/sources.h"

#include <math.h>
#include <string.h>

static void add_zone(struct probe *probe, const char *zone)
{
    struct path folder = path_of("%s/%s", probe->folder.text, zone);
    char name[32], parent[32], label[64];
    SYSFS_TEXT(folder.text, "name", name);
    TEXT_COPY(label, name);
    struct sensor sensor = {.part = label, .label = label};
    /* "intel-rapl:0:1" lies in "intel-rapl:0". */
    bool is_child = strchr(zone, ':') != strrchr(zone, ':');
    if (is_child) {
        struct path parent_folder =
            path_of("%.*s", (int)(strrchr(folder.text, ':') - folder.text), folder.text);
        SYSFS_TEXT(parent_folder.text, "name", parent);
        TEXT_SET(label, "%s %s", parent, name);
        sensor.within = text_is(name, "dram") ? NULL : OWNER_CPU;
        /* AMD's zones have no limits, and their "core" counts a single core. */
        if (text_is(name, "core") && !path_exists(parent_folder.text, "constraint_0_name"))
            TEXT_APPEND(label, " (one core)");
    } else if (text_starts(name, "package")) {
        sensor.rank = 1;
    } else {
        sensor.owner = OWNER_BOARD; /* "psys" covers the whole platform */
    }
    probe_add_energy(probe, sensor, path_of("%s/energy_uj", zone).text,
                     sysfs_number(folder.text, "max_energy_range_uj"));
}

static void describe(struct probe *probe)
{
    /* The pattern leaves out "intel-rapl-mmio", which repeats the package. */
    FOR_EACH_ENTRY (zone, probe->folder.text, "intel-rapl:*")
        add_zone(probe, zone.name);
}

void rapl_discover(void)
{
    static const struct probe_kind kind = {.describe = describe};
    probe_start(&kind, OWNER_CPU, "/sys/class/powercap", NULL);
}
