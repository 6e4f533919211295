/* A log as rows of cells under a header. */
#pragma once

#include "core/bounds.h"
#include "core/lines.h"
#include "harness/import/columns.h"

struct table {
    struct line_reader lines;
    unsigned char separator;
    struct column columns[MAX_LOG_COLUMNS];
    int column_count;
    long header_line;
    char *cells[MAX_LOG_COLUMNS];
    int cell_count;
    char cell_text[MAX_LOG_LINE_BYTES + MAX_LOG_COLUMNS + 1];
    size_t cell_text_used;
    bool has_too_many_cells;
    char lost_notice[160]; /* a line in which nvidia-smi says that a GPU is gone */
};

/* Takes over the file, and finds the separator and the header row. */
bool table_open(struct table *table, FILE *file, heatrun_error *error);
void table_rewind(struct table *table);
/* Passes over blank lines, repeated headers, messages and a cut last line. At the end, or on an
 * error, returns false; only an error sets the message. */
bool table_next_row(struct table *table, heatrun_error *error);
