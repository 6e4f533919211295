#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

static bool is_printable(uint32_t code)
{
    bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return !is_control && !reorders && !is_surrogate && code <= 0x10ffff;
}

/* The bytes of the printable character at `bytes`, or 0. The C library's decoder would depend on
 * the host program's locale. */
static int printable_length(const unsigned char *bytes)
{
    static const uint32_t smallest_code[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return is_printable(bytes[0]);
    int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return code >= smallest_code[length] && is_printable(code) ? length : 0;
}

void text_vformat(char *out, size_t size, const char *format, va_list arguments)
{
    if (vsnprintf(out, size, format, arguments) < 0)
        out[0] = '\0';
    for (char *at = out; *at;) {
        int length = printable_length((const unsigned char *)at);
        if (length == 0)
            *at++ = '?';
        at += length;
    }
}

char *text_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(out, size, format, arguments);
    va_end(arguments);
    return out;
}

void text_append(char *out, size_t size, const char *format, ...)
{
    size_t used = strlen(out);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(out + used, size - used, format, arguments);
    va_end(arguments);
}

void text_join(char *out, size_t size, const char *separator, const char *format, ...)
{
    if (out[0])
        text_append(out, size, "%s", separator);
    size_t used = strlen(out);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(out + used, size - used, format, arguments);
    va_end(arguments);
}

char *text_trim(char *text)
{
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t\r\n", text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool text_is(const char *text, const char *other)
{
    return text && other && strcmp(text, other) == 0;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && text_is(text + length - strlen(suffix), suffix);
}

void text_slug(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        unsigned char letter = (unsigned char)*in;
        if (letter < 0x80 && isalnum(letter))
            *out++ = (char)tolower(letter);
        else if (out > text && out[-1] != '-')
            *out++ = '-';
    }
    if (out > text && out[-1] == '-')
        out--;
    *out = '\0';
}

int text_index(const char *name, const char *const *names, int count)
{
    for (int i = 0; name && i < count; i++)
        if (names[i] && strcasecmp(name, names[i]) == 0)
            return i;
    return -1;
}

struct short_text text_duration(double seconds)
{
    struct short_text out;
    double whole_s = round(seconds);
    if (seconds > 0 && seconds < 1e-3)
        TEXT_SET(out.text, "%.0f us", seconds * 1e6);
    else if (seconds > 0 && seconds < 0.9995)
        TEXT_SET(out.text, "%.3g ms", seconds * 1e3);
    else if (whole_s < 100)
        TEXT_SET(out.text, "%.3g s", round(seconds * 10) / 10);
    else if (whole_s < 3600)
        TEXT_SET(out.text, "%.0f min %02.0f s", floor(whole_s / 60), fmod(whole_s, 60));
    else
        TEXT_SET(out.text, "%.0f h %02.0f min", floor(whole_s / 3600),
                 floor(fmod(whole_s, 3600) / 60));
    return out;
}

struct short_text text_scaled(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    int step = 0;
    for (; fabs(value) >= 999.5 && step < 5; step++)
        value /= 1000;
    struct short_text out;
    int decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
    TEXT_SET(out.text, "%.*f %s%s", decimals, value, prefixes[step], unit);
    return out;
}

bool fail(heatrun_error *error, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        text_vformat(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}
