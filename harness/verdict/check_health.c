/* The hardware's own word: link, hardware-errors, sensors. */
#include "harness/verdict/check.h"

#include <math.h>

static double fixed_maximum(const struct facts *facts, enum fact link, enum fact slot)
{
    return fmin(fact_number(facts, link), fact_number(facts, slot));
}

void check_link(const struct evidence *evidence, struct finding *finding)
{
    struct summary generation = evidence_summary(evidence, ROLE_LINK_GENERATION, &evidence->load);
    struct summary width = evidence_summary(evidence, ROLE_LINK_WIDTH, &evidence->load);
    double top_generation =
        fixed_maximum(evidence->facts, FACT_LINK_MAX_GENERATION, FACT_SLOT_MAX_GENERATION);
    double top_width = fixed_maximum(evidence->facts, FACT_LINK_MAX_WIDTH, FACT_SLOT_MAX_WIDTH);
    if (evidence->is_integrated)
        return;
    bool has_generation = generation.count >= FEWEST_SAMPLES && top_generation > 0;
    bool has_width = width.count >= FEWEST_SAMPLES && top_width > 0;
    /* An Arc's own files say generation 1 x1 whatever its slot does. */
    if ((!has_generation && !has_width) || (top_generation == 1 && top_width == 1)) {
        conclude(finding, STATUS_SKIP, "the link's state under load, or its maximum, is not known");
        return;
    }
    bool is_slow = (has_generation && generation.median < top_generation) ||
                   (has_width && width.median < top_width);
    enum status status = is_slow ? STATUS_WARN : STATUS_PASS;
    if (is_slow && plan_is_shaped(evidence->plan)) {
        conclude(finding, STATUS_SKIP, "the load was pulsed or reduced");
        return;
    }
    if (has_generation)
        conclude(finding, status, "generation %.0f of %.0f under load", generation.median,
                 top_generation);
    if (has_width)
        conclude(finding, status, "%.0f of %.0f lanes", width.median, top_width);
    if (is_slow)
        advise(finding, "Reseat the card, remove any riser, and check the slot's wiring, speed and "
                        "lane sharing in the firmware.");
}

void check_hardware_errors(const struct evidence *evidence, struct finding *finding)
{
    const struct ledger *ledger = evidence->ledger;
    const char *remap = fact_text(evidence->facts, FACT_ROW_REMAP);
    char watched[200] = "";
    if (text_is(remap, "failed"))
        advise(conclude(finding, STATUS_FAIL, "a row remap has failed"),
               "Its memory has run out of spare rows. Replace the card.");
    else if (remap[0])
        advise(conclude(finding, STATUS_FAIL, "a row remap is pending from before the run"),
               "A bad memory row is still in use. Reset the GPU or reboot, then run again.");
    for (int i = 0; i < ledger->machine.channel_count; i++) {
        const struct channel *channel = &ledger->machine.channels[i];
        const struct channel_stats *stats = &ledger->channels[i];
        bool is_corrected = channel->role == ROLE_CORRECTED_ERRORS;
        if (channel->device != evidence->index || stats->readings == 0 ||
            (!is_corrected && channel->role != ROLE_UNCORRECTED_ERRORS))
            continue;
        if (is_corrected)
            TEXT_JOIN(watched, ", ", "%s", channel->label);
        if (stats->growth > 0)
            advise(conclude(finding, is_corrected ? STATUS_WARN : STATUS_FAIL,
                            "%.0f new %s errors (%s)", stats->growth,
                            is_corrected ? "corrected" : "uncorrected", channel->label),
                   "dmesg says where. For PCIe errors reseat the card or its riser; for memory "
                   "errors that recur, replace the module or the card.");
    }
    if (finding->status >= STATUS_WARN && fact_is_known(evidence->facts, FACT_LAST_XID))
        TEXT_APPEND(finding->message, "; the last was Xid %.0f",
                    fact_number(evidence->facts, FACT_LAST_XID));
    if (evidence->plan->mode == MODE_DEVICES)
        return;
    if (watched[0])
        conclude(finding, STATUS_PASS, "nothing new from %s", watched);
    conclude(finding, STATUS_SKIP, "no error counters");
}

static void judge_channel(const struct evidence *evidence, struct finding *finding, int index)
{
    const struct channel *channel = &evidence->ledger->machine.channels[index];
    const struct channel_stats *stats = &evidence->ledger->channels[index];
    const char *unit = role_table[channel->role].unit;
    double lost_s = evidence->thresholds[SENSOR_LOST_S];
    bool is_vital = role_is_temperature(channel->role) || channel->role == ROLE_POWER ||
                    channel->role == ROLE_CLOCK;
    /* The worker's measure of the clock exists only under load. */
    if (!is_vital || !(channel->is_main || (channel->is_part && channel->role != ROLE_CLOCK)) ||
        (channel->role == ROLE_CLOCK && channel->reason[0]))
        return;
    if (stats->impossible.longest_s >= lost_s / 2 ||
        (stats->impossible_readings > 0 && stats->readings == 0))
        advise(conclude(finding, STATUS_WARN, "%s reads an impossible %g %s", channel->name,
                        stats->impossible_value, unit),
               "The sensor, its driver or the device has failed. Power the machine off fully, then "
               "update driver and firmware.");
    else if (stats->unusable.longest_s >= lost_s)
        advise(conclude(finding, STATUS_WARN, "%s was lost for %s", channel->name,
                        text_duration(stats->unusable.longest_s).text),
               "Look in dmesg for a driver fault or a reset.");
    else if (channel->is_main &&
             (channel->role == ROLE_POWER || channel->role == ROLE_TEMPERATURE) &&
             is_frozen(evidence, channel->role))
        advise(conclude(finding, STATUS_WARN, "%s is frozen at %g %s, at idle and under load alike",
                        channel->name, evidence_median(evidence, channel->role, &evidence->load),
                        unit),
               "Do not trust this sensor. A missing or outdated driver is the usual cause.");
    else if (stats->impossible_readings > 0)
        conclude(finding, STATUS_PASS, "%s glitched %.0f times (%g %s), which was ignored",
                 channel->name, stats->impossible_readings, stats->impossible_value, unit);
}

static void judge_presence(const struct evidence *evidence, struct finding *finding)
{
    static const enum role roles[] = {ROLE_TEMPERATURE, ROLE_POWER, ROLE_CLOCK};
    const struct ledger *ledger = evidence->ledger;
    char present[64] = "";
    for (int i = 0; i < COUNT_OF(roles); i++)
        if (ledger_has(ledger, evidence->index, roles[i]))
            TEXT_JOIN(present, ", ", "%s", role_table[roles[i]].name);
    if (present[0])
        conclude(finding, STATUS_PASS, "read %s", present);
    int asleep = evidence->device->main_channel[ROLE_ASLEEP];
    bool only_slept = asleep != NONE && ledger->channels[asleep].lowest > 0;
    for (int i = 0; i < COUNT_OF(roles); i++) {
        int channel = evidence->device->main_channel[roles[i]];
        if (channel == NONE || ledger->channels[channel].readings > 0 ||
            ledger->channels[channel].impossible_readings > 0)
            continue;
        /* Without power or clock some checks are skipped. Without temperature nothing guards it. */
        bool is_unguarded = roles[i] == ROLE_TEMPERATURE && !evidence->is_integrated &&
                            evidence->plan->mode != MODE_LOG &&
                            evidence->plan->mode != MODE_METER && !only_slept;
        struct finding *stands = conclude(finding,
                                          is_unguarded ? STATUS_WARN
                                          : present[0] ? STATUS_PASS
                                                       : STATUS_SKIP,
                                          "no %s reading: %s", role_table[roles[i]].name,
                                          channel_absence(ledger, channel));
        if (is_unguarded && fact_is_known(&ledger->machine.host, FACT_HYPERVISOR) &&
            evidence->device->kind == DEVICE_CPU)
            advise(stands, "A virtual machine hides its sensors. Check thermals on the host.");
        else if (is_unguarded)
            advise(stands, evidence->device->kind == DEVICE_CPU
                               ? "Thermals cannot be checked. Load coretemp or k10temp; "
                                 "sensors-detect finds the module."
                               : "Thermals cannot be checked. Install the GPU's driver and, for "
                                 "NVIDIA, its NVML library.");
    }
}

void check_sensors(const struct evidence *evidence, struct finding *finding)
{
    if (evidence->is_left_out)
        return;
    if (fact_is_known(evidence->facts, FACT_SENSOR_PROBLEM))
        advise(
            conclude(finding, STATUS_WARN, "%s", fact_text(evidence->facts, FACT_SENSOR_PROBLEM)),
            "Look in dmesg for a driver fault, and reinstall the driver if it recurs.");
    if (evidence->device->kind == DEVICE_BOARD || evidence->ledger->samples == 0)
        return;
    judge_presence(evidence, finding);
    for (int i = 0; i < evidence->ledger->machine.channel_count; i++)
        if (evidence->ledger->machine.channels[i].device == evidence->index)
            judge_channel(evidence, finding, i);
    if (evidence->stats->faults[FAULT_SENSOR_LOST].has_happened && finding->status < STATUS_WARN)
        conclude(finding, STATUS_WARN, "%s", evidence->stats->faults[FAULT_SENSOR_LOST].text);
}
