/* Charts over time, as inline SVG. A line joins the buckets' means, and a band keeps their
 * extremes. */
#include "core/bounds.h"
#include "harness/report/html.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 460,
    HEIGHT = 170,
    LEFT = 40,
    RIGHT = WIDTH - 10,
    TOP = 18,
    BOTTOM = HEIGHT - 20,
    MOST_TICKS = 5
};

struct chart {
    FILE *stream;
    double end_s, lowest, highest;
};

static double x_of(const struct chart *chart, double t_s)
{
    return LEFT + (RIGHT - LEFT) * fmin(fmax(t_s / chart->end_s, 0), 1);
}

static double y_of(const struct chart *chart, double value)
{
    return BOTTOM - (BOTTOM - TOP) * (value - chart->lowest) / (chart->highest - chart->lowest);
}

static double bucket_s(const json_t *history, double index)
{
    return number_in(history, "start_s") + index * number_in(history, "step_s");
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(double range)
{
    double least = range / MOST_TICKS, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void put_axes(const struct chart *chart)
{
    double step = tick_step(chart->highest - chart->lowest),
           first = ceil(chart->lowest / step) * step;
    for (int i = 0; i <= MOST_TICKS && first + i * step <= chart->highest; i++) {
        double y = y_of(chart, first + i * step);
        fprintf(chart->stream,
                "<path class=grid d=\"M%d %.1fH%d\"/><text x=%d y=%.1f text-anchor=end>%g</text>",
                LEFT, y, RIGHT, LEFT - 5, y + 3, first + i * step);
    }
    double unit_s = chart->end_s > 3 * 3600 ? 3600 : chart->end_s > 240 ? 60 : 1;
    step = tick_step(chart->end_s / unit_s / 1.5);
    for (int i = 0; i * step * unit_s <= chart->end_s * 0.98; i++)
        fprintf(chart->stream, "<text x=%.1f y=%d text-anchor=middle>%g %s</text>",
                x_of(chart, i * step * unit_s), HEIGHT - 6, i * step,
                unit_s == 1    ? "s"
                : unit_s == 60 ? "min"
                               : "h");
}

static void put_band(const struct chart *chart, const char *class, double from_s, double to_s)
{
    fprintf(chart->stream, "<rect class=\"%s\" x=%.1f y=%d width=%.1f height=\"%d\"/>", class,
            x_of(chart, from_s), TOP, fmax(x_of(chart, to_s) - x_of(chart, from_s), 1),
            BOTTOM - TOP);
}

static void put_phases(const struct chart *chart, const json_t *root)
{
    enum { LETTER_WIDTH = 5 };
    FOR_EACH_ITEM (
        phase, text_is(text_in(root, "mode"), "watch") ? NULL : json_object_get(root, "phases")) {
        double from_s = number_in(phase, "start_s"),
               to_s = fmin(number_in(phase, "end_s"), chart->end_s);
        if (isnan(from_s))
            continue;
        put_band(chart,
                 !text_is(text_in(phase, "kind"), "load") ? "rest"
                 : phase_index % 2                        ? "work"
                                                          : "work2",
                 from_s, to_s);
        if (x_of(chart, to_s) - x_of(chart, from_s) <
            (double)(LETTER_WIDTH * strlen(text_in(phase, "name"))))
            continue;
        fprintf(chart->stream, "<text x=%.1f y=%d text-anchor=middle>",
                x_of(chart, (from_s + to_s) / 2), TOP - 5);
        put_html(chart->stream, "%s</text>", text_in(phase, "name"));
    }
}

static void put_throttling(const struct chart *chart, const json_t *history)
{
    const json_t *flags = json_object_get(history, "max");
    for (size_t first = 0, end; first < json_array_size(flags); first = end + 1) {
        for (end = first; number_at(flags, end) > 0; end++)
            continue;
        if (end > first)
            put_band(chart, "slowed", bucket_s(history, (double)first),
                     bucket_s(history, (double)end));
    }
}

static void put_point(const struct chart *chart, char command, const json_t *history,
                      const char *series, size_t index)
{
    double value = number_at(json_object_get(history, series), index);
    if (!isnan(value))
        fprintf(chart->stream, "%c%.1f %.1f", command,
                x_of(chart, bucket_s(history, (double)index + 0.5)), y_of(chart, value));
}

/* Jitter can leave one bucket empty. A longer gap is missing data, and stays visible. */
static size_t end_of_stretch(const json_t *means, size_t first)
{
    size_t end = first + 1;
    while (!isnan(number_at(means, end)) || !isnan(number_at(means, end + 1)))
        end++;
    return end;
}

static void put_series(const struct chart *chart, const json_t *history)
{
    const json_t *means = json_object_get(history, "mean");
    for (size_t first = 0, end; first < json_array_size(means); first = end) {
        bool is_gap = isnan(number_at(means, first));
        end = is_gap ? first + 1 : end_of_stretch(means, first);
        if (is_gap)
            continue;
        fputs("<path class=range d=\"", chart->stream);
        for (size_t i = first; i < end; i++)
            put_point(chart, i == first ? 'M' : 'L', history, "max", i);
        for (size_t i = end; i-- > first;)
            put_point(chart, 'L', history, "min", i);
        fputs("\"/><path class=line d=\"", chart->stream);
        for (size_t i = first; i < end; i++)
            put_point(chart, i == first ? 'M' : 'L', history, "mean", i);
        fputs("h0\"/>", chart->stream);
    }
}

static void put_level(const struct chart *chart, const char *name, double value)
{
    if (!isnan(value))
        fprintf(chart->stream, "<path class=%s d=\"M%d %.1fH%d\"/>", name, LEFT, y_of(chart, value),
                RIGHT);
}

static void put_chart(FILE *stream, const json_t *root, const json_t *device, const json_t *channel,
                      const json_t *history)
{
    double limit = number_in(channel, "limit"), lowest = INFINITY, highest = limit;
    FOR_EACH_ITEM (value, json_object_get(history, "min"))
        lowest = fmin(lowest, number_of(value));
    FOR_EACH_ITEM (value, json_object_get(history, "max"))
        highest = fmax(highest, number_of(value));
    lowest =
        text_is(text_in(channel, "unit"), "°C") ? floor(fmin(lowest, limit) / 10 - 0.2) * 10 : 0;
    struct chart chart = {stream, fmax(number_in(root, "duration_s"), 0.1), lowest,
                          lowest + fmax(highest - lowest, 1) * 1.06};
    put_html(stream, "<figure class=\"%s\"><figcaption><b>%s</b> %s</figcaption>",
             text_in(channel, "role"), text_in(device, "id"), channel_title(channel).text);
    fprintf(stream, "<svg viewBox=\"0 0 %d %d\" role=img>", WIDTH, HEIGHT);
    put_phases(&chart, root);
    put_throttling(&chart, json_object_get(json_object_get(device, "live"), "slowed_history"));
    put_axes(&chart);
    put_level(&chart, "limit", limit);
    put_level(&chart, "idle", number_in(channel, "idle"));
    put_series(&chart, history);
    fputs("</svg></figure>\n", stream);
}

void put_charts(FILE *stream, const json_t *root)
{
    static const char *const names[] = {"temperature",        "power",      "clock", "hotspot",
                                        "memory-temperature", "utilization"};
    fputs("<h2>Over time</h2>\n<p class=legend><span><i class=work></i>load</span><span><i "
          "class=slowed></i>throttled</span>"
          "<span><i class=limit></i>limit</span><span><i class=idle></i>idle baseline</span></p>\n",
          stream);
    FOR_EACH_ITEM (device, json_object_get(root, "devices")) {
        fputs("<div class=charts>\n", stream);
        for (int i = 0; i < COUNT_OF(names); i++) {
            const json_t *channel =
                item_with(json_object_get(device, "channels"), "name", names[i]);
            const json_t *history = json_object_get(json_object_get(channel, "live"), "history");
            if (json_is_object(history))
                put_chart(stream, root, device, channel, history);
        }
        fputs("</div>\n", stream);
    }
}
