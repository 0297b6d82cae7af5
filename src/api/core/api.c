#include "api/core/api.h"

#include <stdlib.h>

#include "api/core/dispatch.h"
#include "api/core/page.h"
#include "api/core/reply_cache.h"
#include "api/core/router.h"
#include "base/id.h"

#define LOGIN_BUCKETS 8192
#define REQUEST_BUCKETS 32768
#define ROW_BUCKETS 4096

struct api *api_open(struct library *library) {
    router_check_table();
    struct api *api = HEAP_NEW(struct api);
    api->library = library;
    api->passwords =
        pool_open(library->loop, &(struct pool_config){.name = "password", .threads = 1});
    if (library->settings->oidc_issuer) {
        api->provider_calls =
            pool_open(library->loop, &(struct pool_config){.name = "oidc", .threads = 2});
    }
    api->logins = limiter_open(LOGIN_BUCKETS);
    api->requests = limiter_open(REQUEST_BUCKETS);
    api->rows = limiter_open(ROW_BUCKETS);
    api->setup_secret = secret_new(&api->arena, "");
    api->asset_version = page_asset_version(&api->arena);
    api->replies = reply_cache_open();
    waiting_open(api);
    return api;
}

void api_set_runner(struct api *api, const struct runner *runner) {
    api->runner = runner;
}

void api_set_own_url(struct api *api, const char *url) {
    api->own_url = arena_text(&api->arena, url);
}

const char *api_setup_secret(const struct api *api) {
    return api->setup_secret;
}

void api_stop_waiting(struct api *api) {
    api->is_stopping = true;
    api_wake_waiters(api);
}

void api_close(struct api *api) {
    waiting_close(api);
    reply_cache_close(api->replies);
    pool_close(api->passwords);
    if (api->provider_calls) pool_close(api->provider_calls);
    limiter_close(api->logins);
    limiter_close(api->requests);
    limiter_close(api->rows);
    arena_release(&api->arena);
    free(api);
}
