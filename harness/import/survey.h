/* The first pass over a log: which devices it shows, and what is fixed about them. */
#pragma once

#include "harness/import/table.h"
#include "harness/record/channels.h"

/* Follows a log's timestamps through midnight and through a clock that was set back. */
struct log_clock {
    double elapsed_s;
    double day, time_of_day_s; /* of the last row */
    bool has_started;
};

struct survey {
    struct machine machine;
    bool is_of_gpus;
    int time_column, identity_column; /* or NONE */
    char identities[MAX_DEVICES][64]; /* by device */
    /* For each device and column. Its slot is the column. */
    struct placed_offer *offers;
    int offer_count;
    double interval_s;
};

bool survey_log(struct survey *survey, struct table *table, heatrun_error *error);
void survey_release(struct survey *survey);
/* The GPU that the current row is about, or NONE. */
int survey_row_device(const struct survey *survey, const struct table *table);
/* Reads a cell of the current row. Any cell of a cut last line may be unreadable. */
bool survey_cell(const struct table *table, int column, double *value, heatrun_error *error);
/* Moves the clock to the current row; false if the row has no time. */
bool log_clock_advance(struct log_clock *clock, const struct survey *survey,
                       const struct table *table);
