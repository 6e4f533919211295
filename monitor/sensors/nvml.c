/* NVIDIA GPUs through NVML: one probe for the readings, and a slower one for the error counters. */
#include "monitor/sensors/nvml_library.h"
#include "monitor/sensors/pci_bus.h"
#include "monitor/sensors/probe.h"
#include "monitor/sensors/sources.h"

#include <math.h>
#include <string.h>

enum { CLOCK_SM = 1, CLOCK_MEMORY = 2 };
enum { THRESHOLD_SLOWDOWN = 1, THRESHOLD_MEMORY = 2 };
enum { FIELD_MEMORY_TEMPERATURE = 82, FIELD_INSTANT_POWER = 186 };
enum { NVML_RANK = 3 };

static double read_temperature(nvml_device device)
{
    int versioned[3] = {0x0100000c, 0, 0};
    if (NVML_CALL(versioned_temperature, device, versioned) == NVML_SUCCESS)
        return versioned[2];
    return nvml_keyed(nvml.temperature, device, 0);
}

static double read_memory_temperature(nvml_device device)
{
    double temperature_c = nvml_field(device, FIELD_MEMORY_TEMPERATURE);
    return temperature_c == 0 ? NAN : temperature_c;
}

static double read_instant_power(nvml_device device)
{
    return nvml_field(device, FIELD_INSTANT_POWER);
}

static double read_clock(nvml_device device)
{
    return nvml_keyed(nvml.clock, device, CLOCK_SM);
}

static double read_memory_clock(nvml_device device)
{
    return nvml_keyed(nvml.clock, device, CLOCK_MEMORY);
}

static double read_pstate(nvml_device device)
{
    double state = nvml_number(nvml.pstate, device);
    return state <= 15 ? state : NAN;
}

static double read_throttle(nvml_device device)
{
    uint64_t reasons;
    if (NVML_CALL(event_reasons, device, &reasons) != NVML_SUCCESS &&
        NVML_CALL(throttle_reasons, device, &reasons) != NVML_SUCCESS)
        return NAN;
    return throttle_from_nvidia(reasons);
}

static double read_energy(nvml_device device)
{
    uint64_t energy_mj;
    return NVML_CALL(energy, device, &energy_mj) == NVML_SUCCESS ? (double)energy_mj : NAN;
}

static const struct reader {
    enum role role;
    const char *label;
    double scale;
    double (*read)(nvml_device device);
    nvml_number_getter *const *getter; /* where there is no read() */
} readers[] = {
    {ROLE_TEMPERATURE, "GPU", 1, .read = read_temperature},
    {ROLE_MEMORY_TEMPERATURE, "memory", 1, .read = read_memory_temperature},
    {ROLE_POWER, "board", 1e-3, .getter = &nvml.power},
    {ROLE_POWER_LIMIT, "enforced", 1e-3, .getter = &nvml.power_limit},
    {ROLE_INSTANT_POWER, "board", 1e-3, .read = read_instant_power},
    {ROLE_CLOCK, "SM", 1, .read = read_clock},
    {ROLE_MEMORY_CLOCK, "memory", 1, .read = read_memory_clock},
    {ROLE_UTILIZATION, "GPU", 1, .getter = &nvml.utilization},
    {ROLE_FAN_DUTY, "intended", 1, .getter = &nvml.fan},
    {ROLE_PSTATE, "NVML", 1, .read = read_pstate},
    {ROLE_THROTTLE, "reasons", 1, .read = read_throttle},
    /* Costs 4 ms of CPU time, so it is read only where energy is metered. */
    {ROLE_ENERGY, "board", 1e-3, .read = read_energy},
};

struct card {
    nvml_device device; /* NULL while NVML is closed */
    bool is_open, is_lost;
    int handles[COUNT_OF(readers)];
    nvml_event_set events;
    int ecc[2], rows[2], xids[2]; /* corrected, uncorrected */
    int generation, width;
    double xid_counts[2];
};

static double read_with(const struct reader *reader, nvml_device device)
{
    return (reader->read ? reader->read(device) : nvml_number(*reader->getter, device)) *
           reader->scale;
}

/* Opening is counted, so the library lets go of the driver when the last probe closes it. */
static void attend(struct probe *probe, bool is_attending)
{
    struct card *card = probe->state;
    if (card->events)
        (void)NVML_CALL(event_set_free, card->events);
    if (card->is_open && nvml.shutdown)
        nvml.shutdown();
    card->events = NULL;
    card->is_open = is_attending && nvml.init() == NVML_SUCCESS;
    char address[24];
    TEXT_SET(address, "%s%s", strlen(probe->owner) == 12 ? "0000" : "000", probe->owner);
    if (!card->is_open || NVML_CALL(by_address, address, &card->device) != NVML_SUCCESS)
        card->device = NULL;
}

static void report_text(const struct probe *probe, enum fact fact, nvml_text_getter *getter)
{
    const struct card *card = probe->state;
    char text[128] = "";
    if (getter && getter(card->device, text, sizeof text - 1) == NVML_SUCCESS)
        uplink_fact_text(probe->owner, fact, "%s",
                         fact == FACT_UUID && text_starts(text, "GPU-") ? text + 4 : text);
}

static void report_compute_job(const char *owner, nvml_device device)
{
    struct nvml_process processes[64];
    unsigned count = COUNT_OF(processes);
    int status = NVML_CALL(processes, device, &count, processes);
    if (status == NVML_INSUFFICIENT_SIZE) {
        uplink_fact_text(owner, FACT_COMPUTE_JOB, "%u processes", count);
    } else if (status == NVML_SUCCESS && count > 0) {
        char name[32];
        bool is_named = SYSFS_TEXT(path_of("/proc/%u", processes[0].pid).text, "comm", name);
        uplink_fact_text(owner, FACT_COMPUTE_JOB, "%s (pid %u)", is_named ? name : "a process",
                         processes[0].pid);
    }
}

static void report_facts(const struct probe *probe)
{
    nvml_device device = ((const struct card *)probe->state)->device;
    const char *owner = probe->owner;
    report_text(probe, FACT_NAME, nvml.name);
    report_text(probe, FACT_UUID, nvml.uuid);
    report_text(probe, FACT_VBIOS, nvml.vbios);
    char version[96] = "";
    if (NVML_CALL(driver_version, version, sizeof version - 1) == NVML_SUCCESS)
        uplink_fact_text(owner, FACT_DRIVER_VERSION, "%s", version);
    uplink_fact_number(owner, FACT_CLOCK_MAX_MHZ, nvml_keyed(nvml.max_clock, device, CLOCK_SM));
    uplink_fact_number(owner, FACT_MEMORY_CLOCK_MAX_MHZ,
                       nvml_keyed(nvml.max_clock, device, CLOCK_MEMORY));
    uplink_fact_number(owner, FACT_DEFAULT_POWER_LIMIT_W,
                       nvml_number(nvml.default_power_limit, device) / 1000);
    uplink_fact_number(owner, FACT_LINK_MAX_GENERATION,
                       nvml_number(nvml.max_link_generation, device));
    uplink_fact_number(owner, FACT_LINK_MAX_WIDTH, nvml_number(nvml.max_link_width, device));
    uint64_t memory_bytes[3]; /* total, free, used */
    if (NVML_CALL(memory, device, memory_bytes) == NVML_SUCCESS) {
        uplink_fact_number(owner, FACT_MEMORY_BYTES, (double)memory_bytes[0]);
        uplink_fact_number(owner, FACT_FREE_MEMORY_BYTES, (double)memory_bytes[1]);
    }
    unsigned is_partitioned, pending;
    if (NVML_CALL(mig_mode, device, &is_partitioned, &pending) == NVML_SUCCESS && is_partitioned)
        uplink_fact_number(owner, FACT_MIG, 1);
    report_compute_job(owner, device);
}

static struct temperature_limit limit_of(enum role role, nvml_device device)
{
    if (role == ROLE_MEMORY_TEMPERATURE)
        return temperature_limit_of(nvml_keyed(nvml.threshold, device, THRESHOLD_MEMORY), true,
                                    "the driver");
    double slowdown_c = nvml_keyed(nvml.threshold, device, THRESHOLD_SLOWDOWN);
    int margin[2] = {0x01000008, 0};
    if (!(slowdown_c >= 40) && NVML_CALL(margin, device, margin) == NVML_SUCCESS)
        slowdown_c = read_temperature(device) + margin[1];
    return temperature_limit_of(slowdown_c, true, "the driver");
}

static void describe_readings(struct probe *probe)
{
    struct card *card = probe->state;
    attend(probe, true);
    if (!card->device)
        return;
    report_facts(probe);
    for (int i = 0; i < COUNT_OF(readers); i++) {
        struct sensor sensor = {readers[i].role, NVML_RANK, .label = readers[i].label};
        if (role_is_temperature(sensor.role))
            sensor.limit = limit_of(sensor.role, card->device);
        bool is_wanted = sensor.role != ROLE_ENERGY || probe_meters_energy();
        card->handles[i] = is_wanted && !isnan(read_with(&readers[i], card->device))
                               ? probe_add(probe, sensor)
                               : NONE;
    }
}

static void read_readings(struct probe *probe)
{
    struct card *card = probe->state;
    unsigned state;
    int status = card->device ? NVML_CALL(pstate, card->device, &state) : NVML_SUCCESS;
    if (!card->is_lost && (status == NVML_GPU_IS_LOST || status == NVML_RESET_REQUIRED)) {
        card->is_lost = true;
        uplink_fact_text(probe->owner, FACT_LOST, "NVML reports that it %s",
                         status == NVML_GPU_IS_LOST ? "has fallen off the bus" : "needs a reset");
    }
    for (int i = 0; card->device && i < COUNT_OF(readers); i++)
        if (card->handles[i] != NONE)
            probe_set(probe, card->handles[i], read_with(&readers[i], card->device));
}

static bool listen_for_xids(struct card *card)
{
    enum { XID_EVENTS = 0x8 };
    return NVML_CALL(event_set_create, &card->events) == NVML_SUCCESS &&
           NVML_CALL(register_events, card->device, XID_EVENTS, card->events) == NVML_SUCCESS;
}

static void add_counter_pair(struct probe *probe, int handles[2], bool is_supported,
                             const char *label)
{
    for (int i = 0; i < 2; i++) {
        struct sensor sensor = {i == 0 ? ROLE_CORRECTED_ERRORS : ROLE_UNCORRECTED_ERRORS,
                                .label = label};
        handles[i] = is_supported ? probe_add(probe, sensor) : NONE;
    }
}

static void describe_health(struct probe *probe)
{
    struct card *card = probe->state;
    attend(probe, true);
    if (!card->device)
        return;
    probe->period_s = fmax(probe->period_s, 1);
    uint64_t count;
    unsigned rows[2], is_pending, has_failed;
    bool has_rows = NVML_CALL(remapped_rows, card->device, &rows[0], &rows[1], &is_pending,
                              &has_failed) == NVML_SUCCESS;
    if (has_rows && (is_pending || has_failed))
        uplink_fact_text(probe->owner, FACT_ROW_REMAP, has_failed ? "failed" : "pending");
    add_counter_pair(probe, card->rows, has_rows, "remapped rows");
    add_counter_pair(probe, card->ecc,
                     NVML_CALL(ecc_errors, card->device, 0, 0, &count) == NVML_SUCCESS, "ECC");
    add_counter_pair(probe, card->xids, listen_for_xids(card), "Xid");
    card->generation = card->width = NONE;
    if (nvml_number(nvml.link_generation, card->device) > 0) {
        card->generation =
            probe_add(probe, (struct sensor){ROLE_LINK_GENERATION, NVML_RANK, .label = "NVML"});
        card->width =
            probe_add(probe, (struct sensor){ROLE_LINK_WIDTH, NVML_RANK, .label = "NVML"});
    }
    if (probe->input_count == 0)
        attend(probe, false);
}

static void count_xids(const struct probe *probe, struct card *card)
{
    enum { PROCESS_CLEANED_UP = 45 };
    struct nvml_event event;
    if (!card->events)
        listen_for_xids(card);
    for (int i = 0; i < 64 && NVML_CALL(event_wait, card->events, &event, 0) == NVML_SUCCESS; i++) {
        /* A program's own fault, a row remap, or an error that was corrected or contained. */
        uint64_t xid = event.xid;
        bool is_mild = xid == 13 || xid == 31 || xid == 43 || xid == 63 || xid == 92;
        if (xid == PROCESS_CLEANED_UP)
            continue;
        card->xid_counts[!is_mild]++;
        uplink_fact_number(probe->owner, FACT_LAST_XID, (double)xid);
    }
}

static void read_health(struct probe *probe)
{
    struct card *card = probe->state;
    if (!card->device)
        return;
    if (card->xids[0] != NONE)
        count_xids(probe, card);
    unsigned rows[2], is_pending, has_failed;
    bool has_rows =
        card->rows[0] != NONE && NVML_CALL(remapped_rows, card->device, &rows[0], &rows[1],
                                           &is_pending, &has_failed) == NVML_SUCCESS;
    for (int kind = 0; kind < 2; kind++) {
        uint64_t count;
        if (card->ecc[kind] != NONE &&
            NVML_CALL(ecc_errors, card->device, kind, 0, &count) == NVML_SUCCESS)
            probe_set(probe, card->ecc[kind], (double)count);
        if (has_rows)
            probe_set(probe, card->rows[kind], rows[kind]);
        probe_set(probe, card->xids[kind], card->xid_counts[kind]);
    }
    probe_set(probe, card->generation, nvml_number(nvml.link_generation, card->device));
    probe_set(probe, card->width, nvml_number(nvml.link_width, card->device));
}

static void explain_absence(int status)
{
    struct pci_gpu gpus[MAX_DEVICES];
    for (int i = 0, count = pci_find_gpus(gpus); i < count; i++) {
        if (!text_is(gpus[i].driver, "nvidia"))
            continue;
        if (status == NVML_FUNCTION_NOT_FOUND)
            uplink_fact_text(gpus[i].address, FACT_SENSOR_PROBLEM,
                             "NVML (libnvidia-ml.so.1) is not installed");
        else if (status == NVML_VERSION_MISMATCH)
            uplink_fact_text(gpus[i].address, FACT_SENSOR_PROBLEM,
                             "NVML does not match the loaded driver: reboot to finish the update");
        else
            uplink_fact_text(gpus[i].address, FACT_SENSOR_PROBLEM, "NVML did not start (error %d)",
                             status);
    }
}

void nvml_discover(void)
{
    static const struct probe_kind kinds[] = {
        {describe_readings, read_readings, attend, sizeof(struct card), true},
        {describe_health, read_health, attend, sizeof(struct card), true},
    };
    int status = nvml_load() ? nvml.init() : NVML_FUNCTION_NOT_FOUND;
    unsigned count = 0;
    if (status != NVML_SUCCESS || (status = NVML_CALL(count, &count)) != NVML_SUCCESS) {
        explain_absence(status);
        return;
    }
    for (unsigned index = 0; index < count && index < MAX_DEVICES; index++) {
        nvml_device device;
        struct nvml_pci pci = {0};
        char address[16];
        if (NVML_CALL(by_index, index, &device) != NVML_SUCCESS ||
            NVML_CALL(pci, device, &pci) != NVML_SUCCESS ||
            !pci_address_parse(pci.address, address))
            continue;
        uplink_fact_number(address, FACT_SEEN_BY_NVML, 1);
        for (int i = 0; i < COUNT_OF(kinds); i++)
            probe_start(&kinds[i], address, "", NULL);
    }
    probes_await_descriptions();
    if (nvml.shutdown)
        nvml.shutdown();
}
