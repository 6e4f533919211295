#include "harness/import/log.h"

#include "harness/import/survey.h"
#include "harness/record/header.h"
#include "harness/record/records.h"

#include <math.h>
#include <stdlib.h>

struct log {
    struct table table;
    struct survey survey;
    struct log_clock clock;
    enum { NEXT_HEADER, NEXT_SAMPLE, NEXT_LOSS, NEXT_END } next;
    bool has_row; /* read, but left for the next sample */
    double sample_s;
    long sample_count;
    struct index_set in_last_sample;
    double values[MAX_CHANNELS];
};

struct log *log_open(FILE *file, heatrun_error *error)
{
    struct log *log = calloc(1, sizeof *log);
    if (!log) {
        (void)fclose(file);
        fail(error, "out of memory");
        return NULL;
    }
    if (!table_open(&log->table, file, error) || !survey_log(&log->survey, &log->table, error)) {
        log_close(log);
        return NULL;
    }
    table_rewind(&log->table);
    return log;
}

static json_t *make_header(const struct log *log)
{
    struct plan plan;
    plan_init(&plan, MODE_LOG);
    plan_observe(&plan, 0, INFINITY);
    plan.interval_s = log->survey.interval_s;
    TEXT_COPY(plan.name, log->survey.is_of_gpus ? "nvidia-smi log" : "s-tui log");
    return header_encode(&log->survey.machine, &plan, "");
}

static bool take_row(struct log *log, int device, heatrun_error *error)
{
    const struct survey *survey = &log->survey;
    for (const struct placed_offer *placed = survey->offers;
         placed < survey->offers + survey->offer_count; placed++)
        if ((!survey->is_of_gpus || placed->device == device) &&
            !survey_cell(&log->table, placed->offer.slot, &log->values[placed->channel], error))
            return false;
    return true;
}

/* A sample takes rows until a GPU comes up for the second time. */
static json_t *next_sample(struct log *log, heatrun_error *error)
{
    const struct survey *survey = &log->survey;
    struct index_set seen = {0};
    for (int i = 0; i < survey->machine.channel_count; i++)
        log->values[i] = NAN;
    while (log->has_row || (log->has_row = table_next_row(&log->table, error))) {
        int device = survey->is_of_gpus ? survey_row_device(survey, &log->table) : 0;
        if (index_set_has(&seen, device))
            break;
        log->has_row = false;
        if (device == NONE)
            continue;
        bool is_timed = log_clock_advance(&log->clock, survey, &log->table);
        if (index_set_count(&seen) == 0)
            log->sample_s = is_timed ? log->clock.elapsed_s
                                     : log->sample_s + (log->sample_count > 0) * survey->interval_s;
        index_set_add(&seen, device);
        if (!take_row(log, device, error))
            return NULL;
    }
    if (index_set_count(&seen) == 0 || error->message[0])
        return NULL;
    log->sample_count++;
    log->in_last_sample = seen;
    machine_combine_parts(&survey->machine, log->values);
    return record_sample(log->sample_s, &survey->machine, log->values, false);
}

/* nvidia-smi's message is about the GPU whose rows have stopped. */
static json_t *make_loss(const struct log *log)
{
    int device = log->survey.machine.device_count - 1;
    while (device > 0 && index_set_has(&log->in_last_sample, device))
        device--;
    struct fact_value notice = {0};
    TEXT_COPY(notice.text, log->table.lost_notice);
    return record_fact(log->sample_s, device, FACT_LOST, &notice);
}

json_t *log_next(struct log *log, heatrun_error *error)
{
    if (log->next == NEXT_HEADER) {
        log->next = NEXT_SAMPLE;
        return make_header(log);
    }
    if (log->next == NEXT_SAMPLE) {
        json_t *sample = next_sample(log, error);
        if (sample || error->message[0])
            return sample;
        log->next = log->table.lost_notice[0] ? NEXT_LOSS : NEXT_END;
    }
    if (log->next == NEXT_LOSS) {
        log->next = NEXT_END;
        return make_loss(log);
    }
    return record_end(log->sample_s, OUTCOME_COMPLETE, "");
}

void log_close(struct log *log)
{
    if (!log)
        return;
    survey_release(&log->survey);
    lines_close(&log->table.lines);
    free(log);
}
