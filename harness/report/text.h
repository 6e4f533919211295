/* The parts of a text report. */
#pragma once

#include "harness/report/prose.h"

/* text_tables.c: idle, load, delta and peak, then the phases. */
void put_run_tables(FILE *stream, const json_t *root);
/* text_inventory.c */
void put_inventory(FILE *stream, const json_t *root);
/* text_energy.c */
void put_energy(FILE *stream, const json_t *root);
