#include "cmd/remote.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "cmd/server.h"
#include "http/fields.h"

#define PAGE_ITEMS 1000
#define RETRY_US 20000

struct remote {
    struct data_folder folder;
    CURL *curl; /* NULL until there is a server to talk to */
    json_t *answers;

    bool has_own_server;
    struct server server;
    pthread_t thread;
};

static void *run_own_server(void *server) {
    server_run(server);
    return NULL;
}

/* Whoever holds the writer's lock and does not listen is starting or stopping, so wait and see. */
static bool find_or_start_server(struct remote *remote, const struct settings *settings,
                                 struct err *e) {
    struct data_folder *folder = &remote->folder;
    while (!data_folder_lock(folder, LOCK_WRITER, LOCK_TRY)) {
        data_folder_lock(folder, LOCK_GUESTS, LOCK_SHARE);
        if (data_folder_is_served(folder)) return true;
        data_folder_lock(folder, LOCK_GUESTS, LOCK_RELEASE);
        usleep(RETRY_US);
    }

    log_set_level(LOG_LEVEL_COUNT); /* the command reports for itself */
    if (!server_open(&remote->server, settings, folder, e)) return false;
    if (pthread_create(&remote->thread, NULL, run_own_server, &remote->server) != 0) {
        die("cannot start a thread");
    }
    remote->has_own_server = true;
    return true;
}

static bool connect_once(struct cli *cli, struct err *e) {
    if (cli->remote) return true;
    struct remote *remote = cli->remote = ARENA_NEW(&cli->arena, struct remote);
    remote->answers = json_array();
    if (curl_global_init(CURL_GLOBAL_NOTHING) != CURLE_OK) die("cannot start libcurl");
    if (!data_folder_open(&remote->folder, cli->settings.data, cli->command->creates_library, e) ||
        !find_or_start_server(remote, &cli->settings, e)) {
        return false;
    }
    remote->curl = curl_easy_init();
    if (!remote->curl) die("cannot start libcurl");
    return true;
}

static size_t on_answer_bytes(char *bytes, size_t size, size_t count, void *answer) {
    buffer_add(answer, bytes, size * count);
    return size * count;
}

static CURLcode perform(struct remote *remote, const char *method, const char *url,
                        const char *body, struct buffer *answer, long *status) {
    CURL *curl = remote->curl;
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, remote->folder.socket_path);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    if (body) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_answer_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, answer);
    CURLcode result = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    return result;
}

static bool exchange(struct cli *cli, const char *method, const char *path, const char *body,
                     json_t **answer, struct err *e) {
    if (!connect_once(cli, e)) return false;
    struct buffer bytes = {0};
    long status = 0;
    const char *url = arena_printf(&cli->arena, "http://localhost%s", path);
    CURLcode result = perform(cli->remote, method, url, body, &bytes, &status);
    *answer = bytes.size > 0 ? json_loadb(bytes.bytes, bytes.size, 0, NULL) : NULL;
    json_array_append_new(cli->remote->answers, *answer);
    buffer_release(&bytes);

    if (result != CURLE_OK) {
        return fail(e, ERR_IO, "the server went away: %s", curl_easy_strerror(result));
    }
    const char *detail = json_string_value(json_object_get(*answer, "detail"));
    return status < 300 || fail(e, ERR_IO, "%s", detail ? detail : "the server refused");
}

bool remote_call(struct cli *cli, const char *method, const char *path, json_t *body, json_t **data,
                 struct err *e) {
    char *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    json_t *answer = NULL;
    bool ok = exchange(cli, method, path, text, &answer, e);
    free(text);
    json_decref(body);
    *data = json_object_get(answer, "data");
    if (!*data) *data = json_null();
    return ok;
}

bool remote_step(struct cli *cli, const char *method, const char *path, const char **cursor,
                 json_t **data, struct err *e) {
    const char *url =
        arena_printf(&cli->arena, "%s%ccursor=%s", path, strchr(path, '?') ? '&' : '?', *cursor);
    json_t *answer = NULL;
    if (!exchange(cli, method, url, NULL, &answer, e)) return false;
    *data = json_object_get(answer, "data");
    *cursor = json_string_value(json_object_get(answer, "next"));
    return true;
}

bool remote_list(struct cli *cli, const char *path, int64_t most, json_t **items, struct err *e) {
    *items = NULL;
    for (const char *cursor = ""; cursor && most > 0; most -= PAGE_ITEMS) {
        const char *page =
            arena_printf(&cli->arena, "%s%climit=%lld", path, strchr(path, '?') ? '&' : '?',
                         (long long)SMALLER(most, PAGE_ITEMS));
        json_t *more = NULL;
        if (!remote_step(cli, "GET", page, &cursor, &more, e)) return false;
        if (*items) json_array_extend(*items, more);
        if (!*items) *items = more;
    }
    return true;
}

const char *remote_path(struct cli *cli, const char *prefix, const char *text) {
    return arena_printf(&cli->arena, "%s%s", prefix, http_encode(&cli->arena, text));
}

json_t *remote_text(struct cli *cli, const char *text) {
    return text ? json_string(text_repair(&cli->arena, text, SIZE_MAX)) : json_null();
}

static void tell_of_waiting_work(struct cli *cli) {
    json_t *status = NULL;
    struct err e;
    if (!remote_call(cli, "GET", "/admin/status", NULL, &status, &e)) return;
    json_t *lanes = json_object_get(status, "lanes");
    json_int_t jobs = 0;
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        static const char *const states[] = {"waiting", "delayed", "running"};
        for (size_t j = 0; j < COUNT(states); j++) {
            jobs += json_integer_value(json_object_get(json_array_get(lanes, i), states[j]));
        }
    }
    if (jobs == 0) return;
    fprintf(stderr, "No server is running: %lld %s waiting for `sleetgarden serve`.\n", jobs,
            jobs == 1 ? "job is" : "jobs are");
}

void remote_close(struct cli *cli) {
    struct remote *remote = cli->remote;
    if (!remote) return;
    if (remote->has_own_server) tell_of_waiting_work(cli);
    curl_easy_cleanup(remote->curl);
    if (remote->has_own_server) {
        data_folder_lock(&remote->folder, LOCK_GUESTS, LOCK_WAIT);
        server_stop(&remote->server);
        pthread_join(remote->thread, NULL);
    }
    curl_global_cleanup();
    json_decref(remote->answers);
    data_folder_close(&remote->folder);
}
