/* `status`: the queues and the workers. */
#include <stdio.h>

#include "cmd/admin/replica.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

static void print_counts(const char *title, json_t *counts) {
    const char *separator = "";
    const char *name = NULL;
    json_t *count = NULL;
    printf("%-14s", title);
    json_object_foreach (counts, name, count) {
        if (json_integer_value(count) == 0) continue;
        printf("%s%lld %s", separator, json_integer_value(count), name);
        separator = ", ";
    }
    puts(*separator ? "" : "none");
}

static void print_worker(struct cli *cli, const char *title, json_t *worker) {
    printf("%-14s%s", title, output_field(cli, worker, "state"));
    if (json_is_true(json_object_get(worker, "seccomp"))) {
        fputs(json_is_true(json_object_get(worker, "landlock"))
                  ? ", confined by seccomp and Landlock"
                  : ", confined by seccomp alone",
              stdout);
    }
    putchar('\n');
}

static void print_rescan(struct cli *cli, json_t *rescan) {
    if (!json_is_object(rescan)) return;
    printf("%-14s%s", "Rescan", output_field(cli, rescan, "state"));
    if (json_is_string(json_object_get(rescan, "problem")))
        printf(", since %s", output_field(cli, rescan, "problem"));
    printf(": %s%%, %s files, %s infected, %s not scanned\n", output_field(cli, rescan, "percent"),
           output_field(cli, rescan, "files"), output_field(cli, rescan, "infected"),
           output_field(cli, rescan, "failed"));
}

static void print_backfills(struct cli *cli, json_t *backfills) {
    for (size_t i = 0; i < json_array_size(backfills); i++) {
        json_t *backfill = json_array_get(backfills, i);
        printf("%-14s%s: %s%% of the library looked at, %s jobs queued\n", "Backfill",
               output_field(cli, backfill, "stage"), output_field(cli, backfill, "percent"),
               output_field(cli, backfill, "queued"));
    }
}

static void print_backup(struct cli *cli, json_t *backup) {
    printf("%-14s", "Backup");
    if (json_is_string(json_object_get(backup, "lastGoodAt"))) {
        printf("the last good one ended at %s\n", output_field(cli, backup, "lastGoodAt"));
    } else {
        puts(json_is_true(json_object_get(backup, "scheduled"))
                 ? "none yet"
                 : "none, and backup_dir is not set");
    }
}

static void print_faults(struct cli *cli, json_t *warnings) {
    const char *separator = "";
    printf("%-14s", "Faults");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        json_t *warning = json_array_get(warnings, i);
        if (!json_is_true(json_object_get(warning, "fault"))) continue;
        printf("%s%s", separator, output_field(cli, warning, "code"));
        separator = ", ";
    }
    puts(*separator ? "" : "none");
}

static const char *server_state(json_t *status) {
    if (!json_is_true(json_object_get(status, "serving"))) return "not running";
    return json_is_true(json_object_get(status, "ready")) ? "running" : "running, but not ready";
}

bool status_run(struct cli *cli, struct err *e) {
    static const struct column lane_columns[] = {
        {"LANE", "label"},
        {"WAITING", "waiting"},
        {"DELAYED", "delayed"},
        {"RUNNING", "running"},
        {"PAUSED", "paused"},
        {"OLDEST", "oldestAt"},
        {0},
    };
    json_t *status = NULL;
    if (!client_call(cli, "GET", "/admin/status", NULL, &status, e)) return false;
    if (output_as_json(cli, status)) return true;

    json_t *scanner = json_object_get(status, "scanner");
    json_t *warnings = json_object_get(status, "warnings");
    json_t *disk = json_object_get(status, "disk");
    printf("%-14s%s\n", "Server", server_state(status));
    if (json_is_true(json_object_get(status, "uploadsPaused")))
        printf("%-14s%s\n", "Uploads", "paused");
    print_worker(cli, "Scanner", scanner);
    printf("%-14s%s\n", "Signatures", output_field(cli, scanner, "signatures"));
    print_rescan(cli, json_object_get(status, "rescan"));
    print_worker(cli, "Renderer", json_object_get(status, "renderer"));
    print_backfills(cli, json_object_get(status, "backfills"));
    printf("%-14s%s free; uploads stop at %s\n", "Disk", output_field(cli, disk, "freeBytes"),
           output_field(cli, disk, "minFreeBytes"));
    print_backup(cli, json_object_get(status, "backup"));
    replica_print_summary(cli, json_object_get(status, "replica"));
    print_faults(cli, warnings);
    print_counts("Photos", json_object_get(status, "photos"));
    print_counts("Dead letters", json_object_get(status, "deadLetters"));
    putchar('\n');
    output_table(cli, json_object_get(status, "lanes"), lane_columns, "");

    for (size_t i = 0; i < json_array_size(warnings); i++) {
        output_warning(output_field(cli, json_array_get(warnings, i), "message"));
    }
    return true;
}
