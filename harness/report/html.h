/* The parts of the HTML report. */
#pragma once

#include "harness/report/prose.h"

/* Like fprintf for `markup` with only %s in it, each of which is written as text. */
PRINTF_LIKE(2) void put_html(FILE *stream, const char *markup, ...);
/* html_charts.c */
void put_charts(FILE *stream, const json_t *root);
