/* The machine around the processors: battery, memory controllers and the Raspberry Pi's firmware.
 */
#include "monitor/sensors/probe.h"
#include "monitor/sensors/sources.h"

#include <math.h>
#include <stdlib.h>

struct supply {
    int charge, on_battery;
};

struct supply_reading {
    bool has_battery, is_on_battery;
    double charge_percent;
};

static struct supply_reading read_supplies(const char *folder)
{
    struct supply_reading reading = {.charge_percent = NAN};
    bool is_plugged_in = false, is_discharging = false, has_adapter = false;
    FOR_EACH_ENTRY (supply, folder, "*") {
        const char *path = supply.path.text;
        if (sysfs_is(path, "scope", "Device"))
            continue; /* a mouse's or a keyboard's */
        if (sysfs_is(path, "type", "Battery")) {
            reading.has_battery = true;
            reading.charge_percent = fmax(reading.charge_percent, sysfs_number(path, "capacity"));
            is_discharging |= sysfs_is(path, "status", "Discharging");
        } else {
            has_adapter |= sysfs_is(path, "type", "Mains");
            is_plugged_in |= sysfs_number(path, "online") > 0;
        }
    }
    reading.is_on_battery =
        reading.has_battery && !is_plugged_in && (has_adapter || is_discharging);
    return reading;
}

static void describe_supply(struct probe *probe)
{
    struct supply *supply = probe->state;
    struct supply_reading reading = read_supplies(probe->folder.text);
    char profile[64];
    SYSFS_TEXT("/sys/firmware/acpi", "platform_profile", profile);
    uplink_fact_text(OWNER_HOST, FACT_PLATFORM_PROFILE, "%s", profile);
    uplink_fact_text(OWNER_HOST, FACT_POWER_SOURCE, reading.is_on_battery ? "battery" : "mains");
    if (!reading.has_battery)
        return;
    uplink_fact_number(OWNER_HOST, FACT_HAS_BATTERY, 1);
    probe->period_s = fmax(probe->period_s, 1);
    supply->charge = probe_add(probe, (struct sensor){ROLE_BATTERY, 1, .label = "charge"});
    supply->on_battery =
        probe_add(probe, (struct sensor){ROLE_ON_BATTERY, 1, .label = "unplugged"});
}

static void read_supply(struct probe *probe)
{
    const struct supply *supply = probe->state;
    struct supply_reading reading = read_supplies(probe->folder.text);
    probe_set(probe, supply->charge, reading.charge_percent);
    probe_set(probe, supply->on_battery, reading.is_on_battery);
}

static void describe_memory_controllers(struct probe *probe)
{
    probe->period_s = fmax(probe->period_s, 0.5);
    FOR_EACH_ENTRY (controller, probe->folder.text, "mc[0-9]*") {
        char label[32];
        TEXT_SET(label, "EDAC %s", controller.name);
        probe_add_file(probe, (struct sensor){ROLE_CORRECTED_ERRORS, .label = label},
                       path_of("%s/ce_count", controller.name).text, 1);
        probe_add_file(probe, (struct sensor){ROLE_UNCORRECTED_ERRORS, .label = label},
                       path_of("%s/ue_count", controller.name).text, 1);
    }
}

static void describe_firmware(struct probe *probe)
{
    probe->period_s = fmax(probe->period_s, 1);
    if (path_exists(probe->folder.text, "get_throttled"))
        *(int *)probe->state =
            probe_add(probe, (struct sensor){ROLE_THROTTLE, 1, .label = "firmware"});
}

static void read_firmware(struct probe *probe)
{
    enum { UNDERVOLTAGE = 1, CLOCK_CAPPED = 2, SOFT_TEMPERATURE_LIMIT = 8 };
    char text[32];
    if (!SYSFS_TEXT(probe->folder.text, "get_throttled", text))
        return;
    unsigned long flags = strtoul(text, NULL, 16); /* hex, without 0x */
    bool is_hot = flags & (CLOCK_CAPPED | SOFT_TEMPERATURE_LIMIT) || (flags & 0xf) == 4;
    probe_set(probe, *(int *)probe->state,
              (flags & UNDERVOLTAGE ? THROTTLE_UNDERVOLTAGE : 0) | (is_hot ? THROTTLE_THERMAL : 0));
}

void platform_discover(void)
{
    static const struct probe_kind supply = {describe_supply, read_supply,
                                             .state_size = sizeof(struct supply)};
    static const struct probe_kind memory = {.describe = describe_memory_controllers};
    static const struct probe_kind firmware = {describe_firmware, read_firmware,
                                               .state_size = sizeof(int)};
    probe_start(&supply, OWNER_BOARD, "/sys/class/power_supply", NULL);
    probe_start(&memory, OWNER_CPU, "/sys/devices/system/edac/mc", NULL);
    probe_start(&firmware, OWNER_CPU, "/sys/devices/platform/soc/soc:firmware", NULL);
}
