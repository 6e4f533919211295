#include "harness/plan/profile.h"

#include "core/embed.h"
#include "core/lines.h"
#include "harness/plan/planner.h"
#include "harness/verdict/verdict.h"

#include <errno.h>
#include <ini.h>
#include <math.h>
#include <string.h>
#include <strings.h>

EMBED_TEXT(preset_quick, "profiles/quick.ini");
EMBED_TEXT(preset_power, "profiles/power.ini");
EMBED_TEXT(preset_burn_in, "profiles/burn-in.ini");

enum { MAX_LINE_BYTES = 4096, MAX_KEYS_SEEN = 2048 };

enum section { SECTION_NONE, SECTION_RUN, SECTION_ACCEPT, SECTION_THRESHOLDS, SECTION_PHASE };

struct reader {
    struct line_reader lines;
    struct plan *plan;
    enum section section;
    long phase_lines[MAX_PROFILE_PHASES];
    bool has_kind[MAX_PROFILE_PHASES];
    char keys_seen[SECTION_PHASE + 1][MAX_KEYS_SEEN];
    int key_count;
    bool has_failed;
    heatrun_error cause;
};

const char *preset_text(const char *name, heatrun_error *error)
{
    static const char *const names[] = {"quick", "power", "burn-in"};
    const char *const texts[] = {preset_quick, preset_power, preset_burn_in};
    int index = text_index(name, names, COUNT_OF(names));
    if (index < 0)
        fail(error, "there is no preset '%s': choose from quick, power, burn-in", name);
    return index < 0 ? NULL : texts[index];
}

PRINTF_LIKE(2) static void refuse(struct reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(reader->cause.message, sizeof reader->cause.message, format, arguments);
    va_end(arguments);
    reader->has_failed = true;
}

static bool begin_phase(struct reader *reader, const char *name)
{
    struct plan *plan = reader->plan;
    if (!name[0])
        return fail(&reader->cause, "a phase needs a name, as in [phase warm-up]");
    if (plan->phase_count == MAX_PROFILE_PHASES)
        return fail(&reader->cause, "a profile may have at most %d phases", MAX_PROFILE_PHASES);
    reader->phase_lines[plan->phase_count] = reader->lines.number;
    struct phase *phase = &plan->phases[plan->phase_count++];
    *phase = (struct phase){.duration_s = NAN};
    TEXT_SET(phase->name, "%.30s", name);
    reader->section = SECTION_PHASE;
    reader->keys_seen[SECTION_PHASE][0] = '\0';
    return true;
}

/* inih reports keys only, and would pass over a misspelt section that has none. */
static bool begin_section(struct reader *reader, const char *line)
{
    static const char *const names[] = {NULL, "run", "accept", "thresholds"};
    char copy[128];
    TEXT_SET(copy, "%.*s", (int)strcspn(line + 1, "]"), line + 1);
    char *name = text_trim(copy);
    if (!strchr(line, ']'))
        return fail(&reader->cause, "the section's ']' is missing");
    if (strncasecmp(name, "phase", 5) == 0 && strchr(" \t", name[5]))
        return begin_phase(reader, text_trim(name + 5));
    int section = text_index(name, names, COUNT_OF(names));
    reader->section = section < 0 ? SECTION_NONE : (enum section)section;
    return section >= 0 ||
           fail(&reader->cause,
                "unknown section [%s]: choose from [run], [phase NAME], [accept], [thresholds]",
                name);
}

/* inih's source of lines. They lose their indentation, which it would take for a continuation. */
static char *next_line(char *out, int size, void *argument)
{
    struct reader *reader = argument;
    struct line_reader *lines = &reader->lines;
    if (reader->has_failed || !lines_next(lines))
        return NULL;
    bool is_utf16 = lines_are_utf16(lines);
    char *line = lines_text(lines);
    line[strcspn(line, "#")] = '\0';
    for (char *space; (space = strstr(line, "\u00a0"));) /* as pasted from a web page */
        space[0] = space[1] = ' ';
    line = text_trim(line);
    if (line[0] == ';')
        line[0] = '\0';
    if (is_utf16)
        refuse(reader, "the file is UTF-16: save it as UTF-8");
    else if (lines->number > MAX_PROFILE_LINES)
        refuse(reader, "a profile may have at most %d lines", MAX_PROFILE_LINES);
    else if ((int)strlen(line) > size - 3)
        refuse(reader, "a setting may have at most %d bytes", size - 3);
    else if (line[0] == '[')
        reader->has_failed = !begin_section(reader, line);
    else if (line[0] && !strpbrk(line, "=:"))
        refuse(reader, "expected [section], key = value or a ; comment");
    return reader->has_failed ? NULL
                              : text_format(out, (size_t)size, "%s", line[0] == '[' ? "" : line);
}

static bool set_phase(struct reader *reader, const char *key, const char *value)
{
    int index = reader->plan->phase_count - 1;
    struct phase *phase = &reader->plan->phases[index];
    heatrun_error *error = &reader->cause;
    if (text_is(key, "duration"))
        return parse_duration(value, &phase->duration_s, error);
    if (text_is(key, "kind")) {
        int kind = text_index(value, phase_kind_names, PHASE_KIND_COUNT);
        phase->kind = kind < 0 ? PHASE_IDLE : (enum phase_kind)kind;
        reader->has_kind[index] = true;
        return kind >= 0 ||
               fail(error, "a phase's kind is idle, load or cool-down, not '%s'", value);
    }
    bool is_cpu = text_is(key, "cpu");
    if (!is_cpu && !text_is(key, "gpu"))
        return fail(error, "unknown key '%s': a phase has duration, cpu, gpu and kind", key);
    return strcasecmp(value, "none") == 0 ||
           workloads_are_known(
               text_format(is_cpu ? phase->cpu : phase->gpu, sizeof phase->cpu, "%s", value),
               is_cpu ? DEVICE_CPU : DEVICE_GPU, error);
}

static bool set_run(struct plan *plan, const char *key, const char *value, heatrun_error *error)
{
    static const char keys[] = "interval, intensity, pulse, max-temp, strict, stop-on-error";
    struct heatrun_options options;
    options_init(&options);
    if (!list_has_word(keys, key))
        return fail(error, "unknown key '%s': [run] has %s", key, keys);
    if (!heatrun_options_set(&options, key, value, error))
        return false;
    plan_take_settings(plan, &options);
    return true;
}

static bool set_min_rate(struct acceptance *accept, enum device_kind kind, const char *workload,
                         const char *value, heatrun_error *error)
{
    if (!workloads_are_known(workload, kind, error))
        return false;
    if (accept->rate_count == MAX_RATE_LIMITS)
        return fail(error, "a profile may limit at most %d rates", MAX_RATE_LIMITS);
    struct rate_limit *limit = &accept->min_rates[accept->rate_count++];
    limit->kind = kind;
    TEXT_COPY(limit->workload, workload);
    return parse_scaled(value, 1000, &limit->rate, error);
}

static bool set_strict_checks(struct acceptance *accept, const char *value, heatrun_error *error)
{
    for (char id[32]; next_word(&value, id, sizeof id);) {
        if (!check_exists(id))
            return fail(error, "there is no check '%s'", id);
        TEXT_JOIN(accept->strict_checks, ",", "%s", id);
    }
    return true;
}

static bool set_acceptance(struct acceptance *accept, const char *key, const char *value,
                           heatrun_error *error)
{
    if (text_is(key, "gpus"))
        return parse_number(value, "", 0, MAX_DEVICES - 2, &accept->gpus, error) &&
               (accept->gpus == floor(accept->gpus) ||
                fail(error, "%s is not a whole number", value));
    if (text_is(key, "fail-on-warning"))
        return set_strict_checks(accept, value, error);
    enum device_kind kind = text_starts(key, "cpu-") ? DEVICE_CPU : DEVICE_GPU;
    const char *limit = text_starts(key, "cpu-") || text_starts(key, "gpu-") ? key + 4 : "";
    if (text_is(limit, "min-power"))
        return parse_number(value, "W", 0, 20000, &accept->min_power_w[kind], error);
    if (text_is(limit, "max-temperature"))
        return parse_number(value, "C", 1, 150, &accept->max_temperature_c[kind], error);
    if (text_starts(limit, "min-rate."))
        return set_min_rate(accept, kind, strchr(limit, '.') + 1, value, error);
    return fail(error,
                "unknown key '%s': [accept] has gpus, fail-on-warning, and for cpu- and gpu-: "
                "min-power, max-temperature, min-rate.WORKLOAD",
                key);
}

static bool set_threshold(struct plan *plan, const char *key, const char *value,
                          heatrun_error *error)
{
    for (int i = 0; i < THRESHOLD_COUNT; i++) {
        const struct threshold_row *row = &threshold_table[i];
        if (!text_is(row->key, key))
            continue;
        char seconds[32];
        if (text_is(row->unit, "s") && parse_duration(value, &plan->thresholds[i], NULL))
            value = TEXT_SET(seconds, "%g", plan->thresholds[i]);
        return parse_number(value, row->unit, row->lowest, row->highest, &plan->thresholds[i],
                            error);
    }
    return fail(error, "unknown key '%s' in [thresholds]", key);
}

static bool set_key(struct reader *reader, const char *key, const char *value)
{
    char *seen = reader->keys_seen[reader->section];
    if (list_has_word(seen, key))
        return fail(&reader->cause, "'%s' is set twice", key);
    text_join(seen, MAX_KEYS_SEEN, ",", "%s", key);
    reader->key_count++;
    switch (reader->section) {
    case SECTION_PHASE:
        return set_phase(reader, key, value);
    case SECTION_RUN:
        return set_run(reader->plan, key, value, &reader->cause);
    case SECTION_ACCEPT:
        return set_acceptance(&reader->plan->accept, key, value, &reader->cause);
    case SECTION_THRESHOLDS:
        return set_threshold(reader->plan, key, value, &reader->cause);
    default:
        return fail(&reader->cause, "'%s' stands before any [section]", key);
    }
}

static int on_key(void *argument, const char *section, const char *name, const char *value)
{
    (void)section;
    struct reader *reader = argument;
    char key[32], unquoted[200];
    const char *rest = name;
    next_word(&rest, key, sizeof key);
    size_t length = strlen(value);
    if (length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0])
        value = TEXT_SET(unquoted, "%.*s", (int)length - 2, value + 1);
    reader->has_failed =
        *rest ? !fail(&reader->cause, "unknown key '%s'", name) : !set_key(reader, key, value);
    return !reader->has_failed;
}

/* A phase without a workload is idle before the first load, and a cool-down after it. */
static bool complete_phases(struct reader *reader)
{
    bool has_loaded = false;
    for (int i = 0; i < reader->plan->phase_count; i++) {
        struct phase *phase = &reader->plan->phases[i];
        bool loads = phase->cpu[0] || phase->gpu[0];
        reader->lines.number = reader->phase_lines[i];
        if (isnan(phase->duration_s))
            return fail(&reader->cause, "phase '%s' has no duration", phase->name);
        if (reader->has_kind[i] && loads != (phase->kind == PHASE_LOAD))
            return fail(&reader->cause,
                        "phase '%s': a load phase, and no other, names a cpu or gpu workload",
                        phase->name);
        if (!reader->has_kind[i])
            phase->kind = loads ? PHASE_LOAD : has_loaded ? PHASE_COOLDOWN : PHASE_IDLE;
        has_loaded |= loads;
    }
    return true;
}

bool profile_read(FILE *file, const char *name, struct plan *plan, heatrun_error *error)
{
    struct reader reader = {.plan = plan};
    if (!lines_open(&reader.lines, file, MAX_LINE_BYTES))
        return fail(error, "%s: %s", name, strerror(errno));
    int bad_line = ini_parse_stream(next_line, &reader, on_key, &reader);
    if (ferror(file))
        refuse(&reader, "%s", strerror(errno));
    else if (reader.lines.is_too_long)
        refuse(&reader, "a line may have at most %d bytes", MAX_LINE_BYTES);
    else if (bad_line != 0 && !reader.has_failed)
        refuse(&reader, "expected key = value in line %d", bad_line);
    else if (!reader.has_failed)
        reader.has_failed = !complete_phases(&reader);
    long line = reader.lines.number;
    lines_close(&reader.lines);
    if (reader.has_failed)
        return fail(error, "%s, line %ld: %s", name, line, reader.cause.message);
    return reader.key_count > 0 || fail(error, "%s: the profile sets nothing", name);
}
