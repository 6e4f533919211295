#include "monitor/sensors/probe.h"

#include "core/clock.h"
#include "monitor/sensors/pci_bus.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double discovery_limit_s = 4;
/* Long enough for a counter to give a rate. */
static const double shortest_rate_s = 0.05;

enum input_kind { INPUT_SET, INPUT_GAUGE, INPUT_RATE };

struct probe_input {
    enum input_kind kind;
    enum role role;
    int slot;
    double value;
    char file[96];
    double scale, range;
    double count, count_s; /* the counter's last reading, and when */
    double total;          /* scaled and unwrapped */
    int total_handle;
    bool has_advanced;
};

static const struct job *source_job;
static atomic_int slot_count, probes_describing, probes_alive;

bool probe_meters_energy(void)
{
    return source_job->meters_energy;
}

int probe_add(struct probe *probe, struct sensor sensor)
{
    struct probe_input *inputs =
        reallocarray(probe->inputs, (size_t)probe->input_count + 1, sizeof *inputs);
    if (!inputs)
        return NONE;
    probe->inputs = inputs;
    struct channel_offer offer = {
        .slot = slot_count++,
        .rank = sensor.rank,
        .channel = {.role = sensor.role,
                    .is_per_cpu = sensor.is_per_cpu,
                    .cpu = sensor.cpu,
                    .refresh_s = probe->period_s > source_job->period_s ? probe->period_s : 0,
                    .limit = sensor.limit},
    };
    TEXT_COPY(offer.owner, sensor.owner ? sensor.owner : probe->owner);
    TEXT_COPY(offer.channel.name, sensor.part ? sensor.part : sensor.label);
    TEXT_COPY(offer.channel.label, sensor.label);
    TEXT_COPY(offer.channel.within, sensor.within ? sensor.within : "");
    TEXT_COPY(offer.channel.reason, sensor.reason ? sensor.reason : "");
    uplink_send(MESSAGE_CHANNEL, &offer, sizeof offer);
    inputs[probe->input_count] = (struct probe_input){
        .role = sensor.role, .slot = offer.slot, .count = NAN, .total_handle = NONE};
    return probe->input_count++;
}

int probe_add_file(struct probe *probe, struct sensor sensor, const char *file, double scale)
{
    int handle = path_exists(probe->folder.text, file) ? probe_add(probe, sensor) : NONE;
    if (handle != NONE) {
        probe->inputs[handle].kind = INPUT_GAUGE;
        probe->inputs[handle].scale = scale;
        TEXT_COPY(probe->inputs[handle].file, file);
    }
    return handle;
}

int probe_add_rate(struct probe *probe, struct sensor sensor, const char *file, double scale,
                   double range)
{
    int handle = probe_add_file(probe, sensor, file, scale);
    if (handle != NONE) {
        probe->inputs[handle].kind = INPUT_RATE;
        probe->inputs[handle].range = range;
    }
    return handle;
}

void probe_add_energy(struct probe *probe, struct sensor sensor, const char *file, double range_uj)
{
    char byte;
    bool is_denied = sysfs_bytes(probe->folder.text, file, &byte, 1) < 0 && errno == EACCES;
    sensor.role = ROLE_POWER;
    sensor.reason =
        is_denied ? "only root may read the energy counter" : "the energy counter does not advance";
    int power = probe_add_rate(probe, sensor, file, 1e-6, range_uj);
    if (power != NONE && probe_meters_energy()) {
        sensor.role = ROLE_ENERGY;
        int total = probe_add(probe, sensor);
        probe->inputs[power].total_handle = total;
    }
}

void probe_set(struct probe *probe, int handle, double value)
{
    if (handle != NONE)
        probe->inputs[handle].value = value;
}

static double read_rate(struct probe *probe, struct probe_input *input)
{
    double count = sysfs_number(probe->folder.text, input->file), now_s = clock_now_s();
    if (isnan(count))
        return NAN;
    double growth = count - input->count;
    if (growth < 0)
        growth += input->range; /* NaN for a counter that was reset, not wrapped */
    double rate = growth * input->scale / (now_s - input->count_s);
    input->total += (isnan(input->count) ? count : fmax(growth, 0)) * input->scale;
    input->has_advanced |= growth > 0;
    input->count = count;
    input->count_s = now_s;
    probe_set(probe, input->total_handle, input->total);
    if (input->role == ROLE_POWER)
        return input->has_advanced ? rate : NAN;
    return isnan(rate) ? NAN : fmin(rate, 100); /* the other rates are shares of time */
}

static void read_inputs(struct probe *probe, bool is_attending)
{
    for (int i = 0; i < probe->input_count; i++)
        probe->inputs[i].value = NAN;
    if (!is_attending)
        return;
    for (int i = 0; i < probe->input_count; i++) {
        struct probe_input *input = &probe->inputs[i];
        if (input->kind == INPUT_GAUGE)
            input->value = sysfs_number(probe->folder.text, input->file) * input->scale;
        else if (input->kind == INPUT_RATE)
            input->value = read_rate(probe, input);
    }
    if (probe->kind->read)
        probe->kind->read(probe);
}

static void send_inputs(const struct probe *probe)
{
    struct reading readings[READINGS_PER_MESSAGE];
    int count = 0;
    for (int i = 0; i < probe->input_count; i++) {
        readings[count++] = (struct reading){probe->inputs[i].slot, probe->inputs[i].value};
        if (count == READINGS_PER_MESSAGE || i == probe->input_count - 1) {
            uplink_readings(readings, count);
            count = 0;
        }
    }
}

static void take_readings(struct probe *probe, bool can_sleep)
{
    bool is_attending =
        !can_sleep || (!uplink_must_leave_alone(probe->owner) && !pci_is_asleep(probe->owner));
    if (is_attending == probe->is_resting && probe->kind->attend)
        probe->kind->attend(probe, is_attending);
    probe->is_resting = !is_attending;
    read_inputs(probe, is_attending);
    send_inputs(probe);
}

static void *run_probe(void *argument)
{
    struct probe *probe = argument;
    probe->kind->describe(probe);
    if (probe->input_count == 0) {
        probes_alive--;
        probes_describing--;
        free(probe->state);
        free(probe);
        return NULL;
    }
    bool can_sleep = probe->kind->wakes_device && pci_can_sleep(probe->owner);
    take_readings(probe, can_sleep);
    clock_sleep_s(shortest_rate_s);
    take_readings(probe, can_sleep);
    probes_describing--;
    clock_sleep_s(fmin(shortest_rate_s, probe->period_s / 2));
    for (;;) {
        clock_sleep_until_s(clock_next_tick_s(probe->period_s));
        take_readings(probe, can_sleep);
    }
}

void probe_start(const struct probe_kind *kind, const char *owner, const char *folder,
                 const void *source_data)
{
    struct probe *probe = malloc(sizeof *probe);
    void *state = calloc(1, kind->state_size + 1);
    pthread_t thread;
    if (probe && state) {
        *probe = (struct probe){.kind = kind,
                                .folder = path_of("%s", folder),
                                .source_data = source_data,
                                .state = state,
                                .period_s = source_job->period_s};
        TEXT_COPY(probe->owner, owner);
        probes_describing++;
        probes_alive++;
        if (pthread_create(&thread, NULL, run_probe, probe) == 0) {
            pthread_detach(thread);
            return;
        }
        probes_describing--;
        probes_alive--;
    }
    uplink_fact_text(owner, FACT_SENSOR_PROBLEM, "no memory or thread was left for its sensors");
    free(probe);
    free(state);
}

void probes_await_descriptions(void)
{
    static double deadline_s;
    if (deadline_s == 0)
        deadline_s = clock_now_s() + discovery_limit_s;
    while (probes_describing > 0 && clock_now_s() < deadline_s)
        clock_sleep_s(0.005);
}

void probes_run(const struct job *job, void (*discover)(void))
{
    source_job = job;
    discover();
    probes_await_descriptions();
    if (probes_describing > 0)
        uplink_fault(FAULT_HANG, "a read is blocked");
    uplink_send(MESSAGE_DISCOVERED, NULL, 0);
    if (probes_alive == 0)
        uplink_send(MESSAGE_STOPPED, NULL, 0);
    while (probes_alive > 0)
        pause();
}
