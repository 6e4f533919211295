/* A value over time. */
#pragma once

#include "monitor/screen/paint.h"

struct graph {
    const heatrun_node *root;
    const heatrun_node *history;
    double idle, limit; /* marked unless NaN */
    double scale;       /* divides the axis's labels */
    bool starts_at_zero;
    int ink;
};

struct graph graph_of_channel(const heatrun_node *root, const heatrun_node *channel);
struct graph graph_of_rate(const heatrun_node *root, const heatrun_node *device);
void paint_graph(struct area area, const struct graph *graph);
/* One row of bars, without marks. */
void paint_sparkline(struct area area, const struct graph *graph);
