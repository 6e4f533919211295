#include "core/parse.h"

#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void index_set_add(struct index_set *set, int index)
{
    set->words[index / 64] |= UINT64_C(1) << (index % 64);
}

bool index_set_has(const struct index_set *set, int index)
{
    return index >= 0 && index < MAX_CPUS && (set->words[index / 64] >> (index % 64) & 1);
}

int index_set_count(const struct index_set *set)
{
    int count = 0;
    for (int i = 0; i < COUNT_OF(set->words); i++)
        count += __builtin_popcountll(set->words[i]);
    return count;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Reads a plain decimal and the blanks after it. strtod alone would also take "nan" and hex. */
static bool take_decimal(const char **text, double *value)
{
    const char *start = skip_blanks(*text);
    char *end;
    *value = strtod(start, &end);
    *text = skip_blanks(end);
    return end > start && (size_t)(end - start) <= strspn(start, "+-.0123456789eE") &&
           isfinite(*value);
}

static const char *comma_hint(const char *text)
{
    return strchr(text, ',') ? " (write decimals with a point, and no comma)" : "";
}

bool parse_number(const char *text, const char *unit, double lowest, double highest, double *value,
                  heatrun_error *error)
{
    const char *rest = text;
    bool is_number = take_decimal(&rest, value);
    if (text_starts(rest, "°"))
        rest += strlen("°");
    if (!is_number || (*rest && strcasecmp(rest, unit) != 0))
        return fail(error, "'%s' is not a number%s", text, comma_hint(text));
    if (*value < lowest || *value > highest)
        return fail(error, "%s is outside the range %g to %g", text, lowest, highest);
    return true;
}

bool parse_scaled(const char *text, double step, double *value, heatrun_error *error)
{
    static const char prefixes[] = "KMGTP";
    static const char *const units[] = {"", "B", "iB", "B/s", "FLOP/s", "FLOPS"};
    const char *rest = text;
    bool is_number = take_decimal(&rest, value);
    const char *prefix = *rest ? strchr(prefixes, toupper((unsigned char)*rest)) : NULL;
    if (prefix) {
        *value *= pow(step, (double)(prefix - prefixes + 1));
        rest++;
    }
    if (!is_number || *value <= 0 || *value > 1e18 || text_index(rest, units, COUNT_OF(units)) < 0)
        return fail(error, "'%s' is not an amount such as 512M, 40G or 600T%s", text,
                    comma_hint(text));
    return true;
}

bool parse_duration(const char *text, double *seconds, heatrun_error *error)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"min", 60}, {"m", 60}, {"s", 1}, {"h", 3600}, {"d", 86400}};
    double previous_unit_s = INFINITY;
    const char *rest = text;
    *seconds = 0;
    do {
        double amount;
        bool is_number = take_decimal(&rest, &amount) && amount >= 0;
        /* A bare number stands alone: "1h30" could mean minutes or seconds. */
        double unit_s = !*rest && isinf(previous_unit_s) ? 1 : INFINITY;
        for (int i = 0; i < COUNT_OF(units) && isinf(unit_s); i++) {
            if (strncasecmp(rest, units[i].suffix, strlen(units[i].suffix)) == 0) {
                unit_s = units[i].seconds;
                rest = skip_blanks(rest + strlen(units[i].suffix));
            }
        }
        if (!is_number || unit_s >= previous_unit_s)
            return fail(error, "'%s' is not a time such as 250ms, 30s, 10m or 1h30m%s", text,
                        comma_hint(text));
        *seconds += amount * unit_s;
        previous_unit_s = unit_s;
    } while (*rest);
    return *seconds <= MAX_DURATION_S || fail(error, "%s is longer than the limit of a year", text);
}

static bool take_index(const char **text, const char *prefix, long *index)
{
    const char *start = skip_blanks(*text);
    if (strncasecmp(start, prefix, strlen(prefix)) == 0)
        start += strlen(prefix);
    char *end;
    *index = strtol(start, &end, 10);
    *text = skip_blanks(end);
    return isdigit((unsigned char)*start);
}

bool parse_index_list(const char *text, const char *prefix, struct index_set *set,
                      heatrun_error *error)
{
    *set = (struct index_set){0};
    const char *rest = text;
    do {
        long first;
        bool is_valid = take_index(&rest, prefix, &first);
        long last = first;
        if (is_valid && *rest == '-') {
            rest++;
            is_valid = take_index(&rest, prefix, &last);
        }
        if (!is_valid || last < first || (*rest && *rest != ','))
            return fail(error, "'%s' is not all, none or a list such as 0,2-5", text);
        if (last >= MAX_CPUS)
            return fail(error, "there is no %s%ld: numbers end at %d", prefix, last, MAX_CPUS - 1);
        for (long index = first; index <= last; index++)
            index_set_add(set, (int)index);
    } while (*rest++);
    return true;
}

bool parse_switch(const char *text, bool *value, heatrun_error *error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    int index = text_index(text, words, COUNT_OF(words));
    *value = index % 2 == 1;
    return index >= 0 || fail(error, "'%s' is neither yes nor no", text);
}
