#include "cmd/cli/password_input.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "model/account.h"

/* A NUL would silently cut the password short, so it becomes 0xff, which is refused as invalid
 * UTF-8. */
static const char *read_first_line(struct cli *cli) {
    char line[2048] = "";
    size_t length = 0;
    for (int c; length < sizeof line - 1 && (c = getchar()) != EOF && c != '\n';) {
        line[length++] = (char)(c ? c : 0xff);
    }
    if (text_ends_with(line, "\r")) line[length - 1] = '\0';
    const char *after_mark = text_after(line, "\xef\xbb\xbf");
    return arena_text(&cli->arena, after_mark ? after_mark : line);
}

bool password_input(struct cli *cli, const char **password, struct err *e) {
    *password = NULL;
    if (cli_flag(cli, "--password-stdin")) {
        *password = read_first_line(cli);
    } else if (isatty(STDIN_FILENO)) {
        *password = arena_text(&cli->arena, getpass("Password: "));
        if (!text_equal(*password, getpass("Again: "))) {
            return fail(e, ERR_INVALID, "the two passwords differ");
        }
    }
    if (!*password) return true;
    return password_check(*password, e) &&
           (text_equal(*password, text_repair(&cli->arena, *password, SIZE_MAX)) ||
            fail(e, ERR_INVALID, "a password must be UTF-8 text without control characters"));
}
