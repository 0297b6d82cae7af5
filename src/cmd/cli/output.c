#include "cmd/cli/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

#define COLUMNS_MAX 8
#define LINE_WIDTH 96

bool output_as_json(const struct cli *cli, json_t *data) {
    if (!cli_flag(cli, "--json")) return false;
    json_t *whole = json_pack("{sO}", "data", data);
    json_dumpf(whole, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    json_decref(whole);
    putchar('\n');
    return true;
}

const char *output_field(struct cli *cli, json_t *object, const char *name) {
    json_t *value = json_object_get(object, name);
    if (json_is_boolean(value)) return json_is_true(value) ? "yes" : "no";
    if (json_is_integer(value)) {
        json_int_t number = json_integer_value(value);
        return text_ends_with(name, "Bytes") ? arena_text(&cli->arena, text_of_size(number).text)
                                             : arena_printf(&cli->arena, "%lld", number);
    }
    const char *text = json_string_value(value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        text = arena_printf(&cli->arena, "%s%s%s", i ? text : "", i ? "," : "",
                            json_string_value(json_array_get(value, i)));
    }
    return text && *text ? text_repair(&cli->arena, text, SIZE_MAX) : "-";
}

/* Counts characters, not bytes. The text is valid UTF-8, since output_field has repaired it. */
static size_t width_of(const char *text) {
    utf8proc_ssize_t count =
        utf8proc_decompose((const uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM);
    return (size_t)LARGER(count, 0);
}

/* A NULL row stands for the line of titles. */
static const char *cell_of(struct cli *cli, json_t *row, const struct column *column) {
    return row ? output_field(cli, row, column->field) : column->title;
}

bool output_table(struct cli *cli, json_t *rows, const struct column *columns,
                  const char *if_empty) {
    if (output_as_json(cli, rows)) return true;
    size_t lines = json_array_size(rows) + 1;
    if (lines == 1) return output_done(cli, rows, "%s", if_empty);

    size_t widths[COLUMNS_MAX] = {0};
    for (size_t line = 0; line < lines; line++) {
        json_t *row = line ? json_array_get(rows, line - 1) : NULL;
        for (size_t i = 0; columns[i].title; i++) {
            size_t width = width_of(cell_of(cli, row, &columns[i]));
            widths[i] = LARGER(widths[i], width);
        }
    }
    for (size_t line = 0; line < lines; line++) {
        json_t *row = line ? json_array_get(rows, line - 1) : NULL;
        for (size_t i = 0; columns[i].title; i++) {
            const char *cell = cell_of(cli, row, &columns[i]);
            printf("%s%*s", cell, columns[i + 1].title ? (int)(widths[i] - width_of(cell)) + 2 : 0,
                   "");
        }
        putchar('\n');
    }
    return true;
}

bool output_done(struct cli *cli, json_t *data, const char *format, ...) {
    if (output_as_json(cli, data)) return true;
    char sentence[1000];
    va_list args;
    va_start(args, format);
    vsnprintf(sentence, sizeof sentence, format, args);
    va_end(args);
    puts(text_repair(&cli->arena, sentence, SIZE_MAX));
    return true;
}

void output_wrap(struct buffer *out, struct paragraph shape, const char *text) {
    size_t column = strlen(shape.lead);
    buffer_add_text(out, shape.lead);
    for (const char *word = text; *word; word += strspn(word, " ")) {
        const char *closing = *word == '`' ? strchr(word + 1, '`') : NULL;
        size_t length = (size_t)(strchrnul(closing ? closing : word, ' ') - word);
        if (word > text && column + 1 + length > shape.width) {
            buffer_printf(out, "\n%s", shape.margin);
            column = strlen(shape.margin);
        }
        buffer_printf(out, " %.*s", (int)length, word);
        column += 1 + length;
        word += length;
    }
    buffer_add_text(out, "\n");
}

void output_paragraph(struct paragraph shape, const char *text) {
    struct buffer out = {0};
    output_wrap(&out, shape, text);
    fputs(out.bytes, stdout);
    buffer_release(&out);
}

void output_warning(const char *message) {
    putchar('\n');
    output_paragraph((struct paragraph){"Warning:", " ", LINE_WIDTH}, message);
}
