/* `reconcile` and `fsck`. Each asks the server to check one bounded batch after another, and adds
 * up the findings. */
#include "cmd/admin/maintenance.h"

#include <stdio.h>

#include "base/text.h"
#include "cmd/admin/names.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"
#include "cmd/cli/progress.h"

static bool count_versions(struct cli *cli, int64_t *total, struct err *e) {
    json_t *status = NULL;
    const char *name = NULL;
    json_t *count = NULL;
    if (!client_call(cli, "GET", "/admin/status", NULL, &status, e)) return false;
    json_object_foreach (json_object_get(status, "photos"), name, count)
        *total += json_integer_value(count);
    return true;
}

static void add_batch(json_t *summary, json_t *batch) {
    static const char *const counts[] = {"versions", "files", "pruned"};
    for (size_t i = 0; i < COUNT(counts); i++) {
        json_int_t sum = field_number(summary, counts[i]) + field_number(batch, counts[i]);
        json_object_set_new(summary, counts[i], json_integer(sum));
    }
    json_array_extend(json_object_get(summary, "findings"), json_object_get(batch, "findings"));
}

bool reconcile_run_batches(struct cli *cli, const char *path, json_t *summary, struct err *e) {
    int64_t total = 0;
    bool ok = count_versions(cli, &total, e);
    for (const char *cursor = ""; ok && cursor;) {
        progress_show(cli->command->name, field_number(summary, "versions"), total);
        json_t *batch = NULL;
        ok = client_step(cli, "POST", path, &cursor, &batch, e);
        if (ok) add_batch(summary, batch);
    }
    progress_clear();
    return ok;
}

/* Returns how many faults are left. */
static size_t report(struct cli *cli, json_t *summary) {
    static const struct column columns[] = {
        {"FOUND", "kind"}, {"IN", "about"}, {"MENDED", "mended"}, {"OUTCOME", "outcome"}, {0}};
    json_t *findings = json_object_get(summary, "findings");
    size_t found = json_array_size(findings);
    size_t left = 0;
    for (size_t i = 0; i < found; i++)
        left += !json_is_true(json_object_get(json_array_get(findings, i), "mended"));
    json_object_set_new(summary, "clean", json_boolean(found == 0));
    if (output_as_json(cli, summary)) return left;

    printf("Checked %lld versions and %lld files", field_number(summary, "versions"),
           field_number(summary, "files"));
    if (found == 0) puts(": all is in order.");
    if (found > 0) printf(": %zu found, %zu mended.\n\n", found, found - left);
    if (found > 0) names_table(cli, findings, columns, "subject", "");
    return left;
}

static bool is_paused(json_t *summary) {
    json_t *findings = json_object_get(summary, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *kind = json_object_get(json_array_get(findings, i), "kind");
        if (text_equal(json_string_value(kind), "library_paused")) return true;
    }
    return false;
}

/* This succeeds even if a loss could only be marked and not repaired. Only `fsck` fails on faults
 * that remain. */
bool reconcile_run(struct cli *cli, struct err *e) {
    json_t *summary = json_pack("{s[]}", "findings");
    const char *path =
        cli_flag(cli, "--accept-loss") ? "/admin/reconcile?acceptLoss=true" : "/admin/reconcile";
    bool ok = reconcile_run_batches(cli, path, summary, e);
    if (ok) report(cli, summary);
    if (is_paused(summary)) cli->exit_status = EXIT_FAILED;
    json_decref(summary);
    return ok;
}

void maintenance_run_report(struct cli *cli, const char *maintenance_run, const char *problem) {
    json_t *body = json_pack("{so}", "problem", client_text(cli, problem));
    json_t *answer = NULL;
    struct err e;
    bool ok = client_call(cli, "PUT", client_path(cli, "/admin/chores/", maintenance_run), body,
                          &answer, &e);
    if (!ok && !problem) fprintf(stderr, "The server could not note the outcome: %s\n", e.text);
}

bool fsck_run(struct cli *cli, struct err *e) {
    const char *path = cli_flag(cli, "--repair") ? "/admin/fsck?repair=true" : "/admin/fsck";
    json_t *summary = json_pack("{s[]}", "findings");
    bool ok = reconcile_run_batches(cli, path, summary, e);
    size_t left = ok ? report(cli, summary) : 0;
    json_decref(summary);

    const char *faults =
        arena_printf(&cli->arena, "it found %zu fault%s", left, left == 1 ? "" : "s");
    maintenance_run_report(cli, "fsck", !ok ? e->text : left > 0 ? faults : NULL);
    if (left > 0) cli->exit_status = EXIT_FAILED;
    return ok;
}
