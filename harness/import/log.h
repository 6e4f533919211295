/* Reads a CSV log of nvidia-smi or s-tui as records. */
#pragma once

#include "harness/record/json.h"

struct log;

/* Takes over the file, and reads it once to find its devices. */
struct log *log_open(FILE *file, heatrun_error *error);
/* The header, the samples and the end; NULL on an error. */
json_t *log_next(struct log *log, heatrun_error *error);
void log_close(struct log *log);
