/* The `dlq` commands, which list, replay and discard dead letters: the jobs that have given up. */
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "cmd/admin/names.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

#define IDS_AT_ONCE 100
#define REPLAY_WAIT_MS (10 * SECOND_MS)

static bool list_letters(struct cli *cli, int64_t most, json_t **letters, struct err *e) {
    const char *class = cli_flag(cli, "--class");
    if (class && !*class) return fail_usage(cli, e, "--class needs a class");
    return client_list(cli, client_path(cli, "/admin/dlq?class=", class ? class : ""), most,
                       letters, e);
}

bool dlq_list_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"ID", "id"},
        {"CONSUMER", "consumerLabel"},
        {"CLASS", "failureClass"},
        {"TRIES", "attempts"},
        {"LAST FAILED", "lastFailedAt"},
        {"ABOUT", "about"},
        {"ERROR", "error"},
        {0},
    };
    json_t *letters = NULL;
    return list_letters(cli, INT64_MAX, &letters, e) &&
           names_table(cli, letters, columns, NULL, "There are no dead letters.");
}

bool dlq_show_run(struct cli *cli, struct err *e) {
    json_t *letter = NULL;
    if (!client_call(cli, "GET", client_path(cli, "/admin/dlq/", cli->words[0]), NULL, &letter,
                     e)) {
        return false;
    }
    if (output_as_json(cli, letter)) return true;

    json_object_set_new(letter, "about", json_string(names_text(cli, letter, "about")));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (letter, name, value) {
        if (!json_is_object(value)) printf("%-14s %s\n", name, output_field(cli, letter, name));
    }
    fputs("event          ", stdout);
    json_dumpf(json_object_get(letter, "event"), stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    return true;
}

/* All ids are chosen before any is replayed, so that a job that fails again at once is not replayed
 * twice. */
static bool choose_ids(struct cli *cli, json_t *ids, struct err *e) {
    int64_t limit = INT64_MAX;
    bool by_filter = cli_flag(cli, "--all") || cli_flag(cli, "--class");
    if (by_filter == (cli->word_count > 0)) {
        return fail_usage(cli, e,
                          "choose the dead letters by their ids, by --class, or with --all");
    }
    json_t *letters = NULL;
    if (!cli_limit(cli, &limit, e)) return false;
    if (by_filter && !list_letters(cli, limit, &letters, e)) return false;
    for (size_t i = 0; i < json_array_size(letters); i++) {
        json_array_append(ids, json_object_get(json_array_get(letters, i), "id"));
    }
    for (size_t i = 0; i < cli->word_count && (int64_t)i < limit; i++) {
        json_array_append_new(ids, client_text(cli, cli->words[i]));
    }
    return true;
}

static bool send_batches(struct cli *cli, const char *path, json_t *ids, bool is_dry_run,
                         struct err *e) {
    for (size_t first = 0; first < json_array_size(ids); first += IDS_AT_ONCE) {
        json_t *batch = json_array();
        for (size_t i = first; i < SMALLER(first + IDS_AT_ONCE, json_array_size(ids)); i++) {
            json_array_append(batch, json_array_get(ids, i));
        }
        json_t *body = json_pack("{so so sb}", "ids", batch, "reason",
                                 client_text(cli, cli_flag(cli, "--reason")), "dryRun", is_dry_run);
        json_t *answer = NULL;
        if (!client_call(cli, "POST", path, body, &answer, e)) {
            return first > 0 && fail(e, e->code, "after %zu were done: %s", first, e->text);
        }
    }
    return true;
}

static size_t count_in_state(json_t *replays, const char *state) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(replays); i++)
        count += text_equal(field_text(json_array_get(replays, i), "state"), state);
    return count;
}

/* Asks about one batch of ids, for as long as some of them run and the time is not up. */
static bool follow_batch(struct cli *cli, const char *ids, int64_t until_ms, json_t *replays,
                         struct err *e) {
    for (;;) {
        bool may_wait = clock_monotonic_ms() < until_ms;
        const char *path = client_path(
            cli, may_wait ? "/admin/dlq/replays?wait=1&ids=" : "/admin/dlq/replays?ids=", ids);
        json_t *batch = NULL;
        if (!client_call(cli, "GET", path, NULL, &batch, e)) return false;
        if (may_wait && count_in_state(batch, "running") > 0) continue;
        json_array_extend(replays, batch);
        return true;
    }
}

static bool follow_replays(struct cli *cli, json_t *ids, json_t *replays, struct err *e) {
    int64_t until_ms = clock_monotonic_ms() + REPLAY_WAIT_MS;
    bool ok = true;
    for (size_t first = 0; ok && first < json_array_size(ids); first += IDS_AT_ONCE) {
        struct buffer list = {0};
        for (size_t i = first; i < SMALLER(first + IDS_AT_ONCE, json_array_size(ids)); i++) {
            buffer_printf(&list, "%s%s", i > first ? "," : "",
                          json_string_value(json_array_get(ids, i)));
        }
        ok = follow_batch(cli, list.bytes, until_ms, replays, e);
        buffer_release(&list);
    }
    return ok;
}

static void print_replays(struct cli *cli, json_t *replays) {
    static const char *const states[][2] = {
        {"succeeded", "succeeded"},
        {"failed", "failed again"},
        {"retrying", "failed again, and will be retried"},
        {"parked", "cannot run yet"},
        {"running", "not finished yet; `sleetgarden dlq list` will show any that fail"},
    };
    for (size_t n = 0; n < COUNT(states); n++) {
        size_t count = count_in_state(replays, states[n][0]);
        if (count > 0) printf("%zu %s.\n", count, states[n][1]);
        for (size_t i = 0; i < json_array_size(replays); i++) {
            json_t *replay = json_array_get(replays, i);
            if (text_equal(field_text(replay, "state"), states[n][0]) &&
                field_text(replay, "error")) {
                printf("  %s: %s\n", names_text(cli, replay, "id"),
                       output_field(cli, replay, "error"));
            }
        }
    }
}

static bool act(struct cli *cli, bool is_replay, struct err *e) {
    bool is_dry_run = cli_flag(cli, "--dry-run");
    const char *path = is_replay ? "/admin/dlq/replay" : "/admin/dlq/discard";
    json_t *ids = json_array();
    json_t *replays = is_replay && !is_dry_run ? json_array() : NULL;
    bool ok = choose_ids(cli, ids, e) && send_batches(cli, path, ids, is_dry_run, e);
    if (ok && replays) ok = follow_replays(cli, ids, replays, e);

    size_t count = json_array_size(ids);
    json_t *summary = json_pack("{sI sb so so*}", "count", (json_int_t)count, "dryRun", is_dry_run,
                                "ids", ids, "replays", replays);
    if (ok && !output_as_json(cli, summary)) {
        printf("%zu dead %s %s%s.\n", count, count == 1 ? "letter" : "letters",
               is_dry_run ? "would be " : "", is_replay ? "replayed" : "discarded");
        print_replays(cli, replays);
    }
    json_decref(summary);
    return ok;
}

bool dlq_replay_run(struct cli *cli, struct err *e) {
    return act(cli, true, e);
}

bool dlq_discard_run(struct cli *cli, struct err *e) {
    const char *reason = cli_flag(cli, "--reason");
    if (!reason || !*reason) return fail_usage(cli, e, "say why with --reason; it is audited");
    return act(cli, false, e);
}
