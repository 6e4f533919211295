/* Bounded text. Whatever these functions store is valid UTF-8 without control characters, so
 * text from a device, a log or a journal cannot steer a terminal. */
#pragma once

#include "heatrun.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

PRINTF_LIKE(3) char *text_format(char *out, size_t size, const char *format, ...);
PRINTF_LIKE(3) void text_append(char *out, size_t size, const char *format, ...);
__attribute__((format(printf, 3, 0))) void text_vformat(char *out, size_t size, const char *format,
                                                        va_list arguments);
/* Appends to a list, with the separator unless the list is empty. */
PRINTF_LIKE(4)
void text_join(char *out, size_t size, const char *separator, const char *format, ...);

#define TEXT_SET(array, ...) text_format(array, sizeof(array), __VA_ARGS__)
#define TEXT_COPY(array, source) text_format(array, sizeof(array), "%s", source)
#define TEXT_APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)
#define TEXT_JOIN(array, ...) text_join(array, sizeof(array), __VA_ARGS__)

/* Trims in place and returns the start. */
char *text_trim(char *text);
bool text_is(const char *text, const char *other);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
/* Lower case, with one dash for each run of other characters: "Core 0" gives "core-0". */
void text_slug(char *text);
/* The index of `name` among `names`, in any letter case, or -1. */
int text_index(const char *name, const char *const *names, int count);

/* Returned by value, so that several can stand in one printf. */
struct short_text {
    char text[40];
};
struct short_text text_duration(double seconds);
/* With an SI prefix: "65.3 TFLOP/s". */
struct short_text text_scaled(double value, const char *unit);

/* Stores the message and returns false. */
PRINTF_LIKE(2) bool fail(heatrun_error *error, const char *format, ...);
