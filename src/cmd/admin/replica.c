/* The commands `replica status`, `replica sync` and `replica verify`. */
#include "cmd/admin/replica.h"

#include <stdio.h>

#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

static bool is_enabled(json_t *replica) {
    return json_is_true(json_object_get(replica, "enabled"));
}

void replica_print_summary(struct cli *cli, json_t *replica) {
    printf("%-14s", "Off-site");
    if (!is_enabled(replica)) {
        puts("none, and s3_url is not set");
        return;
    }
    if (field_text(replica, "problem")) fputs("failing; ", stdout);
    if (field_number(replica, "unsendable") > 0)
        printf("%lld cannot be sent; ", field_number(replica, "unsendable"));
    if (field_number(replica, "waiting") > 0) {
        printf("%lld waiting (%s) for up to %lld min; ", field_number(replica, "waiting"),
               output_field(cli, replica, "waitingBytes"),
               (field_number(replica, "lagSeconds") + 59) / 60);
    } else {
        fputs("no original waits; ", stdout);
    }
    if (field_text(replica, "snapshotAt")) {
        printf("the last snapshot is from %s\n", output_field(cli, replica, "snapshotAt"));
    } else {
        puts("no snapshot yet");
    }
}

static void warn_of_foreign_snapshots(struct cli *cli, json_t *data) {
    json_int_t count = field_number(data, "foreignSnapshots");
    if (count == 0) return;
    output_warning(arena_printf(
        &cli->arena,
        "This database does not know %lld of the bucket's snapshots, as after a restore of an "
        "earlier one. They may hold photos that it lacks, so no original is deleted from the "
        "bucket "
        "until you delete their folders there. `sleetgarden restore --from-s3 --list` names all.",
        count));
}

bool replica_status_run(struct cli *cli, struct err *e) {
    json_t *replica = NULL;
    if (!client_call(cli, "GET", "/admin/replica", NULL, &replica, e)) return false;
    if (output_as_json(cli, replica)) return true;
    replica_print_summary(cli, replica);
    if (!is_enabled(replica)) return true;
    printf("%-14s%s\n", "Encrypted", output_field(cli, replica, "encrypted"));
    printf("%-14s%s\n", "Snapshot", output_field(cli, replica, "snapshot"));
    printf("%-14s%lld (%s), which are only in the bucket\n", "Evicted",
           field_number(replica, "evicted"), output_field(cli, replica, "evictedBytes"));
    if (field_text(replica, "problem"))
        printf("%-14s%s\n", "Problem", output_field(cli, replica, "problem"));
    warn_of_foreign_snapshots(cli, replica);
    return true;
}

bool replica_sync_run(struct cli *cli, struct err *e) {
    json_t *report = NULL;
    if (!client_call(cli, "POST", "/admin/replica/sync", NULL, &report, e)) return false;
    if (output_as_json(cli, report)) return true;
    printf("The bucket has every original, and snapshot %s. Sent now: %lld (%s).\n",
           output_field(cli, report, "snapshot"), field_number(report, "sent"),
           output_field(cli, report, "sentBytes"));
    printf("Snapshots removed: %lld. Originals removed: %lld.\n",
           field_number(report, "snapshotsRemoved"), field_number(report, "originalsRemoved"));
    warn_of_foreign_snapshots(cli, report);
    return true;
}

bool replica_verify_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"FINDING", "kind"}, {"PHOTO OR SNAPSHOT", "subject"}, {"REPAIRED", "repaired"}, {0}};
    json_t *report = NULL;
    if (!client_call(cli, "POST", "/admin/replica/verify", NULL, &report, e)) return false;
    json_int_t missing = field_number(report, "missing");
    json_int_t damaged = field_number(report, "damaged");
    json_int_t repaired = field_number(report, "repaired");
    if (repaired < missing + damaged) cli->exit_status = EXIT_FAILED;
    if (output_as_json(cli, report)) return true;

    json_t *findings = json_object_get(report, "findings");
    if (json_array_size(findings) > 0) output_table(cli, findings, columns, "");
    printf("Originals read back: %lld (%s). Missing: %lld. Damaged: %lld. Repaired: %lld.\n",
           field_number(report, "checked"), output_field(cli, report, "checkedBytes"), missing,
           damaged, repaired);
    return true;
}
