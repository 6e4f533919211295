#include "harness/import/table.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

enum { HEADER_WITHIN_LINES = 100 };

static void add_cell(void *text, size_t length, void *argument)
{
    struct table *table = argument;
    table->has_too_many_cells |= table->cell_count == MAX_LOG_COLUMNS;
    if (table->has_too_many_cells)
        return;
    char *cell = table->cell_text + table->cell_text_used;
    if (length > 0)
        memcpy(cell, text, length);
    cell[length] = '\0';
    table->cell_text_used += length + 1;
    table->cells[table->cell_count++] = text_trim(cell);
}

static void split_line(struct table *table, unsigned char separator)
{
    const char *line = lines_text(&table->lines);
    struct csv_parser parser;
    table->cell_count = 0;
    table->cell_text_used = 0;
    table->has_too_many_cells = false;
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
    csv_parse(&parser, line, strlen(line), add_cell, NULL, table);
    csv_fini(&parser, add_cell, NULL, table);
    csv_free(&parser);
}

static int count_known_names(const struct table *table)
{
    int count = 0;
    for (int i = 0; i < table->cell_count; i++)
        count += column_named(table->cells[i]).use != COLUMN_UNUSED;
    return count;
}

/* The header is the first row with known names, under the separator that shows the most. */
static bool take_as_header(struct table *table)
{
    int most = 0;
    for (const unsigned char *separator = (const unsigned char *)",;\t|"; *separator; separator++) {
        split_line(table, *separator);
        int known = count_known_names(table);
        if (known > most) {
            most = known;
            table->separator = *separator;
        }
    }
    if (most == 0)
        return false;
    split_line(table, table->separator);
    bool measures = false;
    for (int i = 0; i < table->cell_count; i++) {
        table->columns[i] = column_named(table->cells[i]);
        measures |= table->columns[i].use == COLUMN_CHANNEL;
    }
    table->column_count = table->cell_count;
    while (!table->cells[table->column_count - 1][0])
        table->column_count--;
    table->header_line = table->lines.number;
    return measures || most > 2;
}

static bool is_within_limits(const struct table *table, heatrun_error *error)
{
    if (table->lines.is_too_long)
        return fail(error, "line %ld is past the limit of %d bytes", table->lines.number,
                    MAX_LOG_LINE_BYTES);
    return !table->has_too_many_cells || fail(error, "line %ld is past the limit of %d columns",
                                              table->lines.number, MAX_LOG_COLUMNS);
}

bool table_open(struct table *table, FILE *file, heatrun_error *error)
{
    if (!lines_open(&table->lines, file, MAX_LOG_LINE_BYTES))
        return fail(error, "out of memory");
    while (table->lines.number < HEADER_WITHIN_LINES && lines_next(&table->lines)) {
        if (lines_are_utf16(&table->lines))
            return fail(error, "the file is UTF-16: convert it with iconv -f UTF-16 -t UTF-8");
        if (take_as_header(table))
            return is_within_limits(table, error);
    }
    return is_within_limits(table, error) &&
           fail(error, "the header row is missing: no line names a sensor column of nvidia-smi or "
                       "s-tui. Log with --format=csv, without noheader");
}

void table_rewind(struct table *table)
{
    lines_rewind(&table->lines);
    while (table->lines.number < table->header_line && lines_next(&table->lines))
        continue;
}

static int count_filled_cells(const struct table *table)
{
    int count = 0;
    for (int i = 0; i < table->cell_count; i++)
        count += table->cells[i][0] != '\0';
    return count;
}

static bool repeats_header(const struct table *table)
{
    for (int i = 0; i < table->column_count; i++)
        if (i >= table->cell_count ||
            !text_is(column_named(table->cells[i]).name, table->columns[i].name))
            return false;
    return true;
}

/* Data starts with a digit more often than not, which spares most rows the search for names. */
static bool is_header_like(const struct table *table)
{
    for (int i = 0; i < table->cell_count; i++)
        if (table->cells[i][0] >= '0' && table->cells[i][0] <= '9')
            return false;
    return count_known_names(table) > 0;
}

/* A spreadsheet's "Total" or "Average", which stands where the time should. */
static bool is_summary(const struct table *table)
{
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].use == COLUMN_TIME && isalpha((unsigned char)table->cells[i][0]))
            return !strpbrk(table->cells[i], "0123456789");
    return false;
}

bool table_next_row(struct table *table, heatrun_error *error)
{
    struct line_reader *lines = &table->lines;
    while (lines_next(lines)) {
        split_line(table, table->separator);
        if (!is_within_limits(table, error))
            return false;
        int filled = count_filled_cells(table);
        bool is_remark = filled <= 1 && table->column_count > 1;
        if (strcasestr(lines->text, "GPU is lost") ||
            strcasestr(lines->text, "Unable to determine the device handle")) {
            TEXT_SET(table->lost_notice, "line %ld says: %s", lines->number, lines->text);
            continue;
        }
        if (filled == 0 || is_remark || lines->text[0] == '#' ||
            (!lines->is_whole && table->cell_count < table->column_count))
            continue;
        if (is_header_like(table)) {
            if (repeats_header(table) || !lines->is_whole)
                continue;
            return fail(error,
                        "line %ld starts another log, with other columns: report each on its own",
                        lines->number);
        }
        while (table->cell_count > table->column_count && !table->cells[table->cell_count - 1][0])
            table->cell_count--;
        if (table->cell_count > table->column_count)
            return fail(error,
                        "line %ld has %d cells under %d headings; decimal commas need semicolons "
                        "between the cells",
                        lines->number, table->cell_count, table->column_count);
        /* A logger that was killed and started again leaves a short row in the middle. */
        if (table->cell_count == table->column_count && !is_summary(table))
            return true;
    }
    is_within_limits(table, error);
    return false;
}
