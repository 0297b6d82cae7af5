#include "cmd/backup/restore_access.h"

#include <stdio.h>

#include "cmd/cli/output.h"
#include "store/maintenance/restored_copy.h"

static bool is_intact(struct arena *a, const char *repo, const char *name) {
    struct snapshot s;
    struct err e;
    return snapshot_load(a, repo, name, &s, &e) &&
           file_check(repo_database(a, repo, name), s.database_sha256, &e);
}

/* The newest intact snapshot that descends from the chosen one; else the chosen one itself. */
static const char *find_latest(struct arena *a, const char *repo,
                               const struct snapshot_names *names, const char *chosen,
                               const struct lineage *lineage) {
    for (size_t i = names->count; i-- > 0 && !text_equal(names->items[i], chosen);) {
        const char *name = names->items[i];
        struct lineage later;
        if (copy_read_lineage(repo_database(a, repo, name), a, &later, &(struct err){0}) &&
            lineage_descends_from(&later, lineage) && is_intact(a, repo, name)) {
            return name;
        }
    }
    return chosen;
}

static bool sort_grants(struct db *snapshot, struct db *latest, struct access_review *review,
                        struct err *e) {
    json_t *grants = NULL;
    bool ok = restored_copy_list_access(snapshot, &grants, e);
    for (size_t i = 0; ok && i < json_array_size(grants); i++) {
        json_t *grant = json_array_get(grants, i);
        bool was_revoked = false;
        ok = restored_copy_was_revoked(snapshot, latest, grant, &was_revoked, e);
        json_array_append(was_revoked || review->revokes_all ? review->revoked : review->live,
                          grant);
    }
    json_decref(grants);
    return ok;
}

bool access_review_make(struct cli *cli, const char *repo, const struct snapshot_names *names,
                        const char *chosen, struct access_review *review, struct err *e) {
    struct arena *a = &cli->arena;
    *review = (struct access_review){.revoked = json_array(),
                                     .live = json_array(),
                                     .revokes_all = cli_flag(cli, "--revoke-access") != NULL};
    struct lineage lineage;
    struct db *snapshot = copy_open(repo_database(a, repo, chosen), a, e);
    struct db *latest = NULL;
    if (snapshot && lineage_read(snapshot, &lineage, e)) {
        review->as_of = find_latest(a, repo, names, chosen, &lineage);
        latest = copy_open(repo_database(a, repo, review->as_of), a, e);
    }
    bool ok = latest && sort_grants(snapshot, latest, review, e);
    copy_close(latest);
    copy_close(snapshot);
    return ok;
}

static void print_grants(struct cli *cli, json_t *grants, const char *heading) {
    static const struct column columns[] = {
        {"KIND", "kind"}, {"ID", "id"}, {"ACCOUNT", "owner"}, {"NAME", "name"}, {0}};
    if (json_array_size(grants) == 0) return;
    putchar('\n');
    output_done(cli, grants, "%s", heading);
    output_table(cli, grants, columns, "");
}

void access_review_print(struct cli *cli, const struct access_review *review, bool is_restored) {
    struct arena *a = &cli->arena;
    const char *verb = is_restored ? "are" : "would be";
    const char *reason =
        review->revokes_all ? "as you asked" : arena_printf(a, "as in snapshot %s", review->as_of);
    print_grants(cli, review->revoked,
                 arena_printf(a, "These links, tokens and partners %s revoked, %s:", verb, reason));
    print_grants(
        cli, review->live,
        arena_printf(a,
                     "These links, tokens and partners %s valid again, even if they were revoked "
                     "after snapshot %s:",
                     verb, review->as_of));
    if (json_array_size(review->live) > 0) {
        puts("Revoke one with `sleetgarden token revoke ID` or on its owner's Links or Account "
             "page. "
             "`restore --revoke-access` revokes them all.");
    }
    printf("\nEveryone %s signed out, and no invitation works. Passwords, second factors, admin "
           "rights, disabled accounts, album members, the terms of links and "
           "webhooks %s as they were in the restored snapshot.\n",
           is_restored ? "is" : "would be", verb);
}

void access_review_release(struct access_review *review) {
    json_decref(review->revoked);
    json_decref(review->live);
}
