#include "cmd/serve/banner.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cmd/cli/machine.h"
#include "cmd/cli/output.h"

static bool is_every_address(const char *host) {
    return text_equal(host, "0.0.0.0") || text_equal(host, "::");
}

static const char *url_of(struct arena *a, const char *host, int port) {
    return strchr(host, ':') ? arena_printf(a, "http://[%s]:%d", host, port)
                             : arena_printf(a, "http://%s:%d", host, port);
}

const char *banner_own_url(struct arena *a, const struct settings *settings, int port) {
    const char *host = settings->listen.host;
    if (settings->public_url) return settings->public_url;
    if (is_every_address(host)) host = machine_lan_address(a);
    return url_of(a, host ? host : "127.0.0.1", port);
}

static const char *phone_instructions(struct arena *a, const struct settings *settings, int port) {
    const char *host = settings->listen.host;
    if (settings->public_url) return settings->public_url;
    if (!is_every_address(host) && !address_is_loopback(host)) return url_of(a, host, port);

    const char *lan = machine_lan_address(a);
    const char *url = url_of(a, lan ? lan : "THIS-MACHINE", port);
    if (is_every_address(host)) return url;
    return arena_printf(a, "start with SLEETGARDEN_LISTEN=0.0.0.0:%d, then open %s", port, url);
}

static void print_health(struct arena *a, const struct settings *settings,
                         const struct health *health) {
    if (health->scanner.worker.state == WORKER_STARTING) {
        puts("  Signatures:    loading; uploads wait for them");
        return;
    }
    if (health->scanner.worker.state == WORKER_READY) {
        printf("  Signatures:    %s\n", health->scanner.signatures);
    }
    struct warnings warnings = health_warnings(a, health, settings);
    for (size_t i = 0; i < warnings.count; i++) output_warning(warnings.items[i].message);
}

void banner_print_health(const struct settings *settings, const struct health *health) {
    struct arena a = {0};
    print_health(&a, settings, health);
    fflush(stdout);
    arena_release(&a);
}

void banner_print(const struct settings *settings, int port, const char *setup_secret,
                  const struct health *health) {
    struct arena a = {0};
    const char *host = settings->listen.host;
    const char *url = url_of(&a, is_every_address(host) ? "127.0.0.1" : host, port);
    printf("\nSleetgarden is listening on %s\n", url);
    printf("  From a phone:  %s\n", phone_instructions(&a, settings, port));
    printf("  Data folder:   %s\n", text_repair(&a, settings->data, SIZE_MAX));
    print_health(&a, settings, health);
    if (setup_secret) {
        printf("\nOpen this link to create the first account. It works once:\n\n  %s/setup#%s\n",
               settings->public_url ? settings->public_url : url, setup_secret);
    }
    putchar('\n');
    fflush(stdout);
    arena_release(&a);
}
