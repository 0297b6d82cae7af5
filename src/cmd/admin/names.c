#include "cmd/admin/names.h"

#include "base/text.h"
#include "cmd/cli/client.h"

const char *names_text(struct cli *cli, json_t *row, const char *fallback) {
    json_t *about = json_object_get(row, "about");
    if (!json_is_object(about)) return output_field(cli, row, fallback);

    struct arena *a = &cli->arena;
    const char *text = output_field(cli, about, "name");
    if (!text_equal(field_text(about, "kind"), "photo"))
        text = arena_printf(a, "%s %s", output_field(cli, about, "kind"), text);
    if (field_text(about, "owner"))
        text = arena_printf(a, "%s of %s", text, output_field(cli, about, "owner"));
    if (field_text(about, "sender"))
        text = arena_printf(a, "%s, sent by %s", text, output_field(cli, about, "sender"));
    return text;
}

bool names_table(struct cli *cli, json_t *rows, const struct column *columns, const char *id_field,
                 const char *if_empty) {
    if (output_as_json(cli, rows)) return true;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const char *text = names_text(cli, row, id_field ? id_field : "about");
        if (id_field && json_is_object(json_object_get(row, "about")))
            text = arena_printf(&cli->arena, "%s (%s)", output_field(cli, row, id_field), text);
        json_object_set_new(row, "about", json_string(text));
    }
    return output_table(cli, rows, columns, if_empty);
}
