/* What surrounds every page: verdict, timeline, findings and keys. */
#include "monitor/screen/pages.h"

#include <math.h>
#include <string.h>

static void paint_title(struct area line, const heatrun_node *root)
{
    const heatrun_node *live = heatrun_child(root, "live");
    const char *verdict = text_of(root, "verdict");
    struct words elapsed = clock_words(heatrun_number(root, "duration_s"));
    if (has_text(root, "mode", "run") || heatrun_flag(live, "ended"))
        line.columns =
            paint_right(line, 0, status_ink(verdict) | INK_REVERSE | INK_BOLD, " %s%s ",
                        upper_words(verdict).text, heatrun_flag(live, "ended") ? "" : " so far") -
            2;
    if (heatrun_number(live, "left_s") > 0)
        line.columns = paint_right(line, 0, INK_PLAIN, "%s, %s left", elapsed.text,
                                   clock_words(heatrun_number(live, "left_s")).text) -
                       2;
    else
        line.columns = paint_right(line, 0, INK_PLAIN, "%s", elapsed.text) - 2;
    int column = paint(line, 0, 0, INK_BOLD, "heatrun ");
    column = paint(line, 0, column, INK_PLAIN, "%s ", text_of(heatrun_child(root, "plan"), "name"));
    if (heatrun_text(live, "activity"))
        paint(line, 0, column, INK_CAUTION, " %s", heatrun_text(live, "activity"));
    else
        paint(line, 0, column, INK_QUIET, " %s", text_of(heatrun_child(root, "host"), "hostname"));
}

static void paint_phase(struct area stretch, const heatrun_node *phase, double done_share,
                        bool is_current)
{
    int ink = has_text(phase, "kind", "load") ? INK_HEAT : INK_CLOCK;
    int start = paint(stretch, 0, 0,
                      is_current       ? ink | INK_REVERSE | INK_BOLD
                      : done_share > 0 ? ink
                                       : INK_QUIET,
                      " %s ", text_of(phase, "name"));
    int middle = start + (int)round((stretch.columns - start) * done_share);
    paint_run(stretch, 0, start, middle, ink, glyph(GLYPH_DONE));
    paint_run(stretch, 0, middle, stretch.columns, INK_QUIET, glyph(GLYPH_TO_DO));
}

/* Each phase has room for its name, if that fits at all, and a share of the rest by its length. */
static void paint_timeline(struct area line, const heatrun_node *root)
{
    const heatrun_node *live = heatrun_child(root, "live"), *phases = heatrun_child(root, "phases");
    double total_s = 0, name_columns = 0, edge = 0;
    FOR_EACH_NODE (phase, phases) {
        total_s += heatrun_number(phase, "duration_s");
        name_columns += (double)strlen(text_of(phase, "name")) + 2;
    }
    double squeeze = fmin(line.columns / name_columns, 1),
           spare_columns = line.columns - name_columns * squeeze;
    FOR_EACH_NODE (phase, phases) {
        double duration_s = heatrun_number(phase, "duration_s"), from = edge;
        double order = (double)phase_index - heatrun_number(live, "phase");
        edge += ((double)strlen(text_of(phase, "name")) + 2) * squeeze +
                spare_columns * duration_s / total_s;
        if (!(edge >= from && edge <= line.columns + 1))
            return;
        paint_phase((struct area){line.top, line.left + (int)round(from), line.rows,
                                  (int)(round(edge) - round(from))},
                    phase,
                    order == 0
                        ? fmin(fmax(1 - heatrun_number(live, "phase_left_s") / duration_s, 0), 1)
                        : order < 0,
                    order == 0 && !heatrun_flag(live, "ended"));
    }
}

void paint_header(struct area *area, const heatrun_node *root)
{
    const char *disk_problem = heatrun_text(heatrun_child(root, "live"), "disk_problem");
    paint_title(take_top(area, 1), root);
    if (has_text(root, "mode", "run"))
        paint_timeline(take_top(area, 1), root);
    else
        paint(take_top(area, 1), 0, 0, INK_QUIET, "no load; a sample every %.0f ms",
              1000 * heatrun_number(heatrun_child(root, "plan"), "interval_s"));
    if (disk_problem)
        paint(take_top(area, 1), 0, 0, INK_BAD, "%s", disk_problem);
}

void paint_footer(struct area *area)
{
    static const char *const keys[][2] = {{"q", "quit"},
                                          {"n", "next device"},
                                          {"o", "overview"},
                                          {"s", "all sensors"},
                                          {"?", "help"}};
    struct area line = take_bottom(area, 1);
    int column = 0;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        column = paint(line, 0, column, INK_REVERSE, " %s ", keys[i][0]);
        column = paint(line, 0, column, INK_QUIET, " %s  ", keys[i][1]);
    }
}

void paint_findings(struct area *area, const heatrun_node *root, const heatrun_node *device)
{
    enum { MAX_FINDINGS = 8 };
    static const char *const statuses[] = {"fail", "inconclusive", "warn", NULL};
    const heatrun_node *shown[MAX_FINDINGS] = {NULL};
    int count = 0, room = area->rows / 8 < MAX_FINDINGS ? area->rows / 8 + 1 : MAX_FINDINGS;
    for (const char *const *status = statuses; *status; status++)
        FOR_EACH_NODE (check, heatrun_child(root, "checks"))
            if (has_text(check, "status", *status) &&
                (!device || has_text(check, "device", text_of(device, "id"))) && count++ < room)
                shown[count - 1] = check;
    struct area list = take_bottom(area, count < room ? count : room);
    for (int row = 0; row < list.rows && row < count; row++) {
        struct area line = list;
        if (row == list.rows - 1 && count > list.rows)
            line.columns = paint_right(list, row, INK_QUIET, " +%d more", count - list.rows);
        const char *status = text_of(shown[row], "status");
        int column =
            paint(line, row, 0, status_ink(status) | INK_BOLD, "%s ", upper_words(status).text);
        column = paint(line, row, column, INK_BOLD, "%s %s: ", text_of(shown[row], "id"),
                       text_of(shown[row], "device"));
        paint(line, row, column, INK_PLAIN, "%s", text_of(shown[row], "message"));
    }
}
