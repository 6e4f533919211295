#include "harness/record/records.h"

#include "harness/record/header.h"

const char *const outcome_names[OUTCOME_COUNT] = {"complete", "stopped", "abrupt", "running"};
const char *const fault_kind_names[FAULT_KIND_COUNT] = {
    "crash", "hang", "device-error", "setup", "terminated", "sensor-lost", "overheat", "self-test"};
const char *const span_kind_names[SPAN_KIND_COUNT] = {"kernel", "transfer", "build",
                                                      "timer",  "attached", "dropped"};

static json_t *record_of(const char *type, double t_s, json_t *fields)
{
    json_t *record = json_pack("{ss so}", "type", type, "t", json_figure(t_s, 3));
    json_object_update_new(record, fields);
    return record;
}

json_t *record_sample(double t_s, const struct machine *machine, const double *values,
                      bool is_exact)
{
    json_t *list = json_array();
    for (int i = 0; i < machine->channel_count; i++)
        json_array_append_new(
            list,
            json_figure(values[i], is_exact ? 3 : role_table[machine->channels[i].role].decimals));
    return json_pack("{ss so so}", "type", "sample", "t", json_figure(t_s, 3), "v", list);
}

json_t *record_phase(double t_s, int phase, bool is_measuring)
{
    return record_of("phase", t_s, json_pack("{si sb}", "index", phase, "measuring", is_measuring));
}

json_t *record_load(double t_s, int device, const char *workload,
                    const struct load_description *load)
{
    return record_of("load", t_s,
                     json_pack("{si ss ss ss so sb so so}", "device", device, "workload", workload,
                               "variant", load->variant, "unit", load->unit, "note",
                               json_words(load->note), "aims_at_limit", load->aims_at_power_limit,
                               "bytes_tested", json_figure(load->bytes_tested, 0), "bytes_per_flop",
                               json_figure(load->bytes_per_flop, 9)));
}

json_t *record_unload(double t_s, int device)
{
    return record_of("unload", t_s, json_pack("{si}", "device", device));
}

json_t *record_work(double t_s, json_t *tallies)
{
    return record_of("work", t_s, json_pack("{so}", "w", tallies));
}

json_t *record_spans(double t_s, json_t *spans)
{
    return record_of("spans", t_s, json_pack("{so}", "s", spans));
}

json_t *tally_item(int device, const struct tally *tally)
{
    json_t *durations = json_array();
    for (int i = 0; i < tally->duration_count; i++) {
        json_array_append_new(durations, json_figure(tally->durations[i].ms, 2));
        json_array_append_new(durations, json_integer((json_int_t)tally->durations[i].batches));
    }
    return json_pack("[iIIooooo]", device, (json_int_t)tally->batches, (json_int_t)tally->errors,
                     json_figure(tally->amount, 0), json_figure(tally->seconds, 5),
                     json_figure(tally->timed_host_s, 4), json_figure(tally->timed_device_s, 4),
                     durations);
}

json_t *span_item(int device, const struct span *span, double origin_s)
{
    char name[sizeof span->name];
    TEXT_SET(name, "%.*s", (int)sizeof name - 1, span->name);
    return json_pack("[siIIsooooo]", span_kind_names[span->kind % SPAN_KIND_COUNT], device,
                     (json_int_t)span->pid, (json_int_t)span->queue, name,
                     json_figure(span->queued_s - origin_s, 6),
                     json_figure(span->submitted_s - origin_s, 6),
                     json_figure(span->started_s - origin_s, 9),
                     json_figure(span->ended_s - origin_s, 9), json_figure(span->amount, 9));
}

json_t *record_mismatch(double t_s, int device, const struct mismatch *mismatch)
{
    return record_of("mismatch", t_s,
                     json_pack("{si ss ss ss}", "device", device, "place", mismatch->place,
                               "expected", mismatch->expected, "actual", mismatch->actual));
}

json_t *record_fault(double t_s, int device, enum fault_kind kind, const char *text)
{
    return record_of(
        "fault", t_s,
        json_pack("{si ss ss}", "device", device, "kind", fault_kind_names[kind], "text", text));
}

json_t *record_core_rates(double t_s, int device, const struct core_rates_message *rates)
{
    return record_of("cores", t_s,
                     json_pack("{si si si so}", "device", device, "slowest_cpu", rates->slowest_cpu,
                               "like_cores", rates->like_cores, "share",
                               json_figure(rates->share, 3)));
}

json_t *record_fact(double t_s, int device, enum fact fact, const struct fact_value *value)
{
    return record_of("fact", t_s,
                     json_pack("{si ss so}", "device", device, "key", fact_keys[fact], "value",
                               fact_encode(value)));
}

json_t *record_gap(double t_s, double length_s)
{
    return record_of("gap", t_s, json_pack("{so}", "seconds", json_figure(length_s, 3)));
}

json_t *record_region(double t_s, const char *name, bool begins)
{
    json_t *record = record_of("region", t_s, json_pack("{ss sb}", "name", name, "begins", begins));
    json_object_set_new(record, "t", json_figure(t_s, 6));
    return record;
}

json_t *record_end(double t_s, enum outcome outcome, const char *reason)
{
    return record_of(
        "end", t_s,
        json_pack("{ss so}", "outcome", outcome_names[outcome], "reason", json_words(reason)));
}
