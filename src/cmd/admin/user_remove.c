/* `user remove`: says what goes with an account, asks on a terminal, and removes it. */
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"
#include "model/account.h"

static const char *count_of(struct cli *cli, json_int_t count, const char *noun) {
    return arena_printf(&cli->arena, "%lld %s%s", count, noun, count == 1 ? "" : "s");
}

/* Prints to standard error, which leaves standard output to the result that scripts read. */
static void print_contents(struct cli *cli, json_t *account) {
    fprintf(stderr, "%s has:\n  %s and %lld in the trash, %s in all\n",
            output_field(cli, account, "username"),
            count_of(cli, field_number(account, "photos"), "photo"),
            field_number(account, "trashed"), output_field(cli, account, "usedBytes"));
    json_int_t held = field_number(account, "held");
    if (held > 0) fprintf(stderr, "  %s under a legal hold\n", count_of(cli, held, "photo"));
    json_int_t lent = field_number(account, "photosInOthersAlbums");
    if (lent > 0) fprintf(stderr, "  %s in other people's albums\n", count_of(cli, lent, "photo"));

    json_int_t shared = field_number(account, "sharedAlbumCount");
    fprintf(stderr, "  %s, %lld shared with other accounts\n",
            count_of(cli, field_number(account, "albums"), "album"), shared);
    json_t *albums = json_object_get(account, "sharedAlbums");
    for (size_t i = 0; i < json_array_size(albums); i++) {
        json_t *album = json_array_get(albums, i);
        fprintf(stderr, "    \"%s\", with %s\n", output_field(cli, album, "title"),
                output_field(cli, album, "members"));
    }
    json_int_t unlisted = shared - (json_int_t)json_array_size(albums);
    if (unlisted > 0) fprintf(stderr, "    and %lld more\n", unlisted);
    fprintf(stderr, "  %s\n", count_of(cli, field_number(account, "links"), "link"));
}

static void print_consequences(const char *recipient) {
    if (recipient) {
        fprintf(stderr,
                "The photos and albums go to %s. The photos leave any album that %s cannot see.\n",
                recipient, recipient);
    } else {
        fputs("The photos and albums are deleted for good. `--give-to NAME` would give them to\n"
              "another account. Photos that others added stay in their own libraries.\n",
              stderr);
    }
    fputs("The links and tokens stop working.\n", stderr);
}

/* The answer, without the space around it; "" at the end of the input. */
static const char *ask(struct cli *cli, const char *question) {
    char line[256] = "";
    fputs(question, stderr);
    if (!fgets(line, sizeof line, stdin)) return "";
    return text_trim(arena_text(&cli->arena, line));
}

static bool confirm(struct cli *cli, const char *name, struct err *e) {
    const char *answer = ask(cli, arena_printf(&cli->arena, "Remove %s? [y/N] ", name));
    return text_equal_any_case(answer, "y") || text_equal_any_case(answer, "yes") ||
           fail(e, ERR_CONFLICT, "nothing was removed");
}

static bool has_contents(const json_t *account) {
    return field_number(account, "usedBytes") > 0 || field_number(account, "albums") > 0 ||
           field_number(account, "links") > 0;
}

bool user_remove_run(struct cli *cli, struct err *e) {
    const char *recipient = cli_flag(cli, "--give-to");
    bool deletes_photos = cli_flag(cli, "--delete-photos") != NULL;
    if (recipient && deletes_photos)
        return fail_usage(cli, e, "give --give-to or --delete-photos, not both");
    if (recipient && !username_check(recipient, e)) return false;

    const char *path = client_path(cli, "/admin/users/", cli->words[0]);
    json_t *account = NULL;
    if (!client_call(cli, "GET", arena_printf(&cli->arena, "%s/removal", path), NULL, &account, e))
        return false;

    /* A script that pipes or captures either stream is never asked. */
    bool asks = !cli_flag(cli, "--yes") && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    bool has_photos = field_number(account, "photos") + field_number(account, "trashed") > 0;
    bool has_albums = field_number(account, "albums") > 0;
    bool is_undecided = (has_photos || (asks && has_albums)) && !recipient && !deletes_photos;
    if (has_contents(account)) print_contents(cli, account);
    if (asks && is_undecided) {
        recipient = ask(cli, "Give the photos and albums to which account? (Enter stops) ");
        if (!*recipient) {
            return fail(e, ERR_CONFLICT,
                        "nothing was removed; --delete-photos deletes them for good");
        }
        if (!username_check(recipient, e)) return false;
        is_undecided = false;
    }
    if (has_contents(account) && !is_undecided) print_consequences(recipient);
    if (asks && !confirm(cli, output_field(cli, account, "username"), e)) return false;

    const char *query = deletes_photos ? "?deletePhotos=true" : "";
    if (recipient) query = client_path(cli, "?giveTo=", recipient);
    json_t *nothing = NULL;
    if (!client_call(cli, "DELETE", arena_printf(&cli->arena, "%s%s", path, query), NULL, &nothing,
                     e)) {
        return false;
    }
    if (!recipient) return output_done(cli, nothing, "Removed %s.", cli->words[0]);
    return output_done(cli, nothing, "Removed %s. The photos and albums now belong to %s.",
                       cli->words[0], recipient);
}
