/* `rerender`: new thumbnails for every photo. */
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

bool rerender_run(struct cli *cli, struct err *e) {
    json_t *started = NULL;
    return client_call(cli, "POST", "/admin/rerender", NULL, &started, e) &&
           output_done(
               cli, started,
               "Transform revision %lld: the server renews the thumbnails of %lld photos in the "
               "background, and serves the old ones until then.",
               field_number(started, "revision"), field_number(started, "photos"));
}
