/* Comparing runs. Each run is cut down to a brief:
 *
 *   {folder, host, verdict, headline, problem, plan, facts, checks,
 *    devices: [{id, kind, name, pci, facts, figures: {TITLE: {value, unit}}}]} */
#pragma once

#include "harness/verdict/verdict.h"

struct fleet {
    json_t *runs;   /* briefs, in the order given */
    json_t *checks; /* the findings */
    enum status status;
};

/* brief.c. The brief of an unreadable run has only a folder and a problem. */
json_t *briefs_read(const char *const *folders, size_t count);

/* compare.c. `run` and `device` may be NULL. */
PRINTF_LIKE(7)
void fleet_note(struct fleet *fleet, enum status status, const char *id, const json_t *run,
                const json_t *device, const char *advice, const char *format, ...);

/* changes.c */
json_t *list_changes(struct fleet *fleet, const json_t *before, const json_t *after);
/* outliers.c */
void find_outliers(struct fleet *fleet);
/* oddities.c: what sets a machine apart from most others. */
void find_oddities(struct fleet *fleet);
