#include "core/lines.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

bool lines_open(struct line_reader *lines, FILE *file, size_t limit_bytes)
{
    *lines = (struct line_reader){.file = file, .limit_bytes = limit_bytes};
    lines->text = file ? malloc(limit_bytes + 1) : NULL;
    if (file && !lines->text)
        lines_close(lines);
    return lines->text != NULL;
}

bool lines_next(struct line_reader *lines)
{
    size_t length = 0;
    int byte;
    lines->number++;
    while ((byte = getc_unlocked(lines->file)) != EOF && byte != '\n' && byte != '\r') {
        if (length == lines->limit_bytes) {
            lines->is_too_long = true;
            return false;
        }
        lines->text[length++] = (char)byte;
    }
    lines->is_whole = byte != EOF;
    if (byte == '\r' && (byte = getc_unlocked(lines->file)) != '\n')
        (void)ungetc(byte, lines->file);
    lines->text[length] = '\0';
    lines->length = length;
    return lines->is_whole || length > 0;
}

void lines_rewind(struct line_reader *lines)
{
    rewind(lines->file);
    lines->number = 0;
}

void lines_close(struct line_reader *lines)
{
    if (lines->file)
        (void)fclose(lines->file);
    free(lines->text);
    *lines = (struct line_reader){0};
}

char *lines_text(const struct line_reader *lines)
{
    static const char mark[] = "\xef\xbb\xbf";
    return lines->text + (text_starts(lines->text, mark) ? strlen(mark) : 0);
}

bool lines_are_utf16(const struct line_reader *lines)
{
    const char *text = lines->text;
    return text_starts(text, "\xff\xfe") || text_starts(text, "\xfe\xff") ||
           (lines->length >= 4 && !text[0] != !text[1] && !text[0] == !text[2] &&
            !text[1] == !text[3]);
}
