#include "cmd/import/summary.h"

#include <stdio.h>

#include "cmd/cli/client.h"
#include "cmd/cli/output.h"

static json_t *list_of(struct cli *cli, const struct inventory *inventory, enum fate fate) {
    json_t *list = json_array();
    for (const struct item *item = inventory->first; item; item = item->next) {
        if (item->fate != fate) continue;
        json_array_append_new(list, json_pack("{so so}", "path", client_text(cli, item->place),
                                              "why", client_text(cli, item->why)));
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

struct totals {
    json_int_t of[FATE_COUNT];
    json_int_t deleted;
};

static struct totals count_items(const struct inventory *inventory) {
    struct totals totals = {0};
    for (const struct item *item = inventory->first; item; item = item->next) {
        totals.of[item->fate]++;
        totals.deleted += item->is_deleted;
    }
    return totals;
}

static void print_deleted(const char *outcome, json_int_t count) {
    if (count == 0) return;
    printf("%s because the owner has deleted them: %lld. To bring them back, import with "
           "--restore-purged.\n",
           outcome, count);
}

void summary_print_import(struct cli *cli, const struct inventory *inventory, int64_t unscanned) {
    struct totals totals = count_items(inventory);
    const json_int_t *counts = totals.of;
    if (counts[FATE_FAULT] > 0) cli->exit_status = EXIT_FAILED;

    json_t *left_out = list_of(cli, inventory, FATE_LEFT_OUT);
    json_t *faults = list_of(cli, inventory, FATE_FAULT);
    json_t *summary = json_pack("{sI sI sI sI sI sI so so}", "imported", counts[FATE_NEW],
                                "alreadyThere", counts[FATE_KNOWN], "sidecars", counts[FATE_USED],
                                "unscanned", (json_int_t)unscanned, "remaining", counts[FATE_OPEN],
                                "deleted", totals.deleted, "leftOut", left_out, "failed", faults);
    if (!output_as_json(cli, summary)) {
        print_list(cli, "Left out", left_out);
        print_list(cli, "Failed", faults);
        printf(
            "Imported: %lld. Already there: %lld. Sidecars: %lld. Left out: %lld. Failed: %lld.\n",
            counts[FATE_NEW], counts[FATE_KNOWN], counts[FATE_USED], counts[FATE_LEFT_OUT],
            counts[FATE_FAULT]);
        print_deleted("Left out", totals.deleted);
        if (unscanned > 0) printf("Still to be scanned: %lld.\n", (long long)unscanned);
        if (counts[FATE_OPEN] > 0) printf("Not yet sent: %lld.\n", counts[FATE_OPEN]);
    }
    json_decref(summary);
}

void summary_print_verify(struct cli *cli, const struct inventory *inventory) {
    struct totals totals = count_items(inventory);
    const json_int_t *counts = totals.of;
    bool is_safe = counts[FATE_KNOWN] > 0 && counts[FATE_FAULT] == 0 && counts[FATE_OPEN] == 0;
    if (!is_safe) cli->exit_status = EXIT_FAILED;

    json_t *left_out = list_of(cli, inventory, FATE_LEFT_OUT);
    json_t *faults = list_of(cli, inventory, FATE_FAULT);
    json_t *summary =
        json_pack("{sb sI sI so so}", "safeToWipe", is_safe, "stored", counts[FATE_KNOWN],
                  "remaining", counts[FATE_OPEN], "leftOut", left_out, "notStored", faults);
    if (!output_as_json(cli, summary)) {
        print_list(cli, "Not checked", left_out);
        print_list(cli, "Not safely stored", faults);
        printf("Safely stored: %lld. Not safely stored: %lld. Not checked: %lld.\n",
               counts[FATE_KNOWN], counts[FATE_FAULT], counts[FATE_LEFT_OUT] + counts[FATE_OPEN]);
        print_deleted("Not stored", totals.deleted);
        if (!is_safe) {
            puts("Do not wipe it.");
        } else if (counts[FATE_LEFT_OUT] > 0) {
            puts("It is safe to wipe, unless you need what is listed as not checked.");
        } else {
            puts("It is safe to wipe.");
        }
    }
    json_decref(summary);
}
