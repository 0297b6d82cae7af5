#include "cmd/import/summary.h"

#include <stdio.h>

#include "cmd/output.h"
#include "cmd/remote.h"

static json_t *list_of(struct cli *cli, const struct inventory *inventory, enum fate fate) {
    json_t *list = json_array();
    for (const struct item *item = inventory->first; item; item = item->next) {
        if (item->fate != fate) continue;
        json_array_append_new(list, json_pack("{so so}", "path", remote_text(cli, item->place),
                                              "why", remote_text(cli, item->why)));
    }
    return list;
}

static void print_list(struct cli *cli, const char *title, json_t *list) {
    if (json_array_size(list) > 0) printf("%s:\n", title);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *line = json_array_get(list, i);
        printf("  %s: %s\n", output_field(cli, line, "path"), output_field(cli, line, "why"));
    }
    if (json_array_size(list) > 0) putchar('\n');
}

static void print_totals(const json_int_t counts[FATE_COUNT], bool is_of_verify,
                         int64_t unscanned) {
    if (is_of_verify) {
        printf("Safely stored: %lld. Not safely stored: %lld. Not checked: %lld.\n",
               counts[FATE_KNOWN], counts[FATE_FAULT], counts[FATE_LEFT_OUT] + counts[FATE_OPEN]);
        return;
    }
    printf("Imported: %lld. Already there: %lld. Sidecars: %lld. Left out: %lld. Failed: %lld.\n",
           counts[FATE_NEW], counts[FATE_KNOWN], counts[FATE_USED], counts[FATE_LEFT_OUT],
           counts[FATE_FAULT]);
    if (unscanned > 0) printf("Still to be scanned: %lld.\n", (long long)unscanned);
    if (counts[FATE_OPEN] > 0) printf("Not yet sent: %lld.\n", counts[FATE_OPEN]);
}

void summary_print(struct cli *cli, const struct inventory *inventory, bool is_of_verify,
                   int64_t unscanned) {
    json_int_t counts[FATE_COUNT] = {0};
    for (const struct item *item = inventory->first; item; item = item->next) counts[item->fate]++;
    if (counts[FATE_FAULT] > 0) cli->exit_status = EXIT_FAILED;

    json_t *left_out = list_of(cli, inventory, FATE_LEFT_OUT);
    json_t *faults = list_of(cli, inventory, FATE_FAULT);
    json_t *summary =
        is_of_verify ? json_pack("{sI sI so so}", "stored", counts[FATE_KNOWN], "remaining",
                                 counts[FATE_OPEN], "leftOut", left_out, "notStored", faults)
                     : json_pack("{sI sI sI sI sI so so}", "imported", counts[FATE_NEW],
                                 "alreadyThere", counts[FATE_KNOWN], "sidecars", counts[FATE_USED],
                                 "unscanned", (json_int_t)unscanned, "remaining", counts[FATE_OPEN],
                                 "leftOut", left_out, "failed", faults);
    if (!output_as_json(cli, summary)) {
        print_list(cli, is_of_verify ? "Not checked" : "Left out", left_out);
        print_list(cli, is_of_verify ? "Not safely stored" : "Failed", faults);
        print_totals(counts, is_of_verify, unscanned);
    }
    json_decref(summary);
}
