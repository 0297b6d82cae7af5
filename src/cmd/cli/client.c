#include "cmd/cli/client.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fsuid.h>
#include <unistd.h>

#include "base/buffer.h"
#include "cmd/cli/embedded_server.h"
#include "cmd/serve/marker.h"
#include "http/fields.h"

#define PAGE_ITEMS 1000
#define RECEIVE_BYTES (256 * KIB)

struct client {
    struct data_folder folder;
    CURL *curl; /* NULL until there is a server to talk to */
    json_t *answers;
    struct embedded_server embedded_server;
};

enum purpose { FOR_CALLS, FOR_WRITING_FILES, FOR_READING_FILES };

static bool connect_once(struct cli *cli, enum purpose purpose, struct err *e) {
    struct client *client = cli->client;
    if (client) return client->curl || fail(e, ERR_IO, "the library could not be opened");
    if (!marker_check(&cli->settings, e)) return false;
    client = cli->client = ARENA_NEW(&cli->arena, struct client);
    client->answers = json_array();
    if (curl_global_init(CURL_GLOBAL_NOTHING) != CURLE_OK) die("cannot start libcurl");

    const char *path = cli->settings.data;
    bool only_reads = purpose == FOR_READING_FILES;
    bool is_open = purpose == FOR_CALLS
                       ? data_folder_open(&client->folder, path, cli->command->creates_library, e)
                       : data_folder_open_keeping_root(&client->folder, path, only_reads, e);
    if (!is_open || !embedded_server_start_if_needed(&client->embedded_server, &client->folder,
                                                     &cli->settings, only_reads, e))
        return false;
    client->curl = curl_easy_init();
    if (!client->curl) die("cannot start libcurl");
    return true;
}

/* Opens the library as its owner, and then gives this thread the caller's access to files again.
 * setfsuid affects only one thread, so the embedded server's threads stay the owner. */
static bool open_as_caller(struct cli *cli, enum purpose purpose, int *pin_fd, struct err *e) {
    uid_t caller = geteuid();
    gid_t group = getegid();
    if (!connect_once(cli, purpose, e)) return false;
    if (pin_fd && !blobs_pin(cli->client->folder.fd, pin_fd, e)) return false;
    setfsuid(caller);
    setfsgid(group);
    return true;
}

bool client_open(struct cli *cli, int *pin_fd, struct err *e) {
    return open_as_caller(cli, FOR_WRITING_FILES, pin_fd, e);
}

bool client_open_to_read(struct cli *cli, int *pin_fd, struct err *e) {
    if (!open_as_caller(cli, FOR_READING_FILES, pin_fd, e)) return false;
    if (client_is_on_copy(cli)) {
        fputs("The data folder cannot be written, so a temporary copy of its database is used.\n",
              stderr);
    }
    return true;
}

bool client_is_on_copy(const struct cli *cli) {
    return cli->client && cli->client->embedded_server.copy;
}

/* One request. The bytes of a successful answer go to the sink, if there is one. */
struct exchange {
    const char *method;
    const char *path;
    const char *json;
    const struct source *source;
    const struct sink *sink;

    CURL *curl;
    struct buffer answer;
    struct err local; /* an error of the source or the sink */
};

static long status_of(CURL *curl) {
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_answer_bytes(char *bytes, UNUSED size_t one, size_t size, void *exchange) {
    struct exchange *x = exchange;
    if (x->sink && status_of(x->curl) == 200) {
        return x->sink->write(x->sink->context, bytes, size, &x->local) ? size : 0;
    }
    buffer_add(&x->answer, bytes, size);
    return size;
}

static size_t on_request_bytes_wanted(char *bytes, UNUSED size_t one, size_t size, void *exchange) {
    struct exchange *x = exchange;
    return x->source->read(x->source->context, bytes, &size, &x->local) ? size
                                                                        : CURL_READFUNC_ABORT;
}

static CURLcode perform(struct client *client, struct exchange *x) {
    struct buffer url = {0};
    buffer_printf(&url, "http://localhost%s", x->path);
    CURL *curl = x->curl = client->curl;
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, client->embedded_server.socket_path);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_URL, url.bytes);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, x->method);
    if (x->json) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, x->json);
    if (x->source) {
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)x->source->size_bytes);
        curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_request_bytes_wanted);
        curl_easy_setopt(curl, CURLOPT_READDATA, x);
    }
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)RECEIVE_BYTES);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_answer_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, x);
    buffer_release(&url);
    return curl_easy_perform(curl);
}

/* Maps only the statuses that some command needs to tell apart. */
static enum err_code code_of(long status) {
    switch (status) {
    case 404:
    case 410:
        return ERR_NOT_FOUND;
    case 413:
        return ERR_TOO_LARGE;
    case 422:
        return ERR_CHECKSUM;
    case 503:
        return ERR_BUSY;
    case 507:
        return ERR_FULL;
    default:
        return status < 500 ? ERR_INVALID : ERR_IO;
    }
}

static bool exchange(struct cli *cli, struct exchange x, json_t **answer, struct err *e) {
    if (!connect_once(cli, FOR_CALLS, e)) return false;
    CURLcode result = perform(cli->client, &x);
    *answer = x.answer.size > 0 ? json_loadb(x.answer.bytes, x.answer.size, 0, NULL) : NULL;
    json_array_append_new(cli->client->answers, *answer);
    buffer_release(&x.answer);

    long status = status_of(x.curl);
    const char *detail = field_text(*answer, "detail");
    if (x.local.code != ERR_NONE) return fail(e, x.local.code, "%s", x.local.text);
    if (status >= 300 && detail) return fail(e, code_of(status), "%s", detail);
    if (result != CURLE_OK) {
        return fail(e, ERR_IO, "the server went away: %s", curl_easy_strerror(result));
    }
    return status < 300 || fail(e, ERR_IO, "the server refused");
}

bool client_download(struct cli *cli, const char *path, struct sink sink, struct err *e) {
    json_t *answer = NULL;
    return exchange(cli, (struct exchange){"GET", path, .sink = &sink}, &answer, e);
}

bool client_upload(struct cli *cli, const char *path, struct source source, json_t **data,
                   struct err *e) {
    json_t *answer = NULL;
    bool ok = exchange(cli, (struct exchange){"PUT", path, .source = &source}, &answer, e);
    *data = json_object_get(answer, "data");
    return ok;
}

const char *field_text(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

json_int_t field_number(const json_t *object, const char *name) {
    return json_integer_value(json_object_get(object, name));
}

void client_forget(struct cli *cli) {
    json_array_clear(cli->client->answers);
}

bool client_call(struct cli *cli, const char *method, const char *path, json_t *body, json_t **data,
                 struct err *e) {
    char *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    json_t *answer = NULL;
    bool ok = exchange(cli, (struct exchange){method, path, .json = text}, &answer, e);
    free(text);
    json_decref(body);
    *data = json_object_get(answer, "data");
    if (!*data) *data = json_null();
    return ok;
}

bool client_step(struct cli *cli, const char *method, const char *path, const char **cursor,
                 json_t **data, struct err *e) {
    const char *url =
        arena_printf(&cli->arena, "%s%ccursor=%s", path, strchr(path, '?') ? '&' : '?', *cursor);
    json_t *answer = NULL;
    if (!exchange(cli, (struct exchange){method, .path = url}, &answer, e)) return false;
    *data = json_object_get(answer, "data");
    *cursor = field_text(answer, "next");
    return true;
}

bool client_list(struct cli *cli, const char *path, int64_t most, json_t **items, struct err *e) {
    *items = NULL;
    for (const char *cursor = ""; cursor && most > 0; most -= PAGE_ITEMS) {
        const char *page =
            arena_printf(&cli->arena, "%s%climit=%lld", path, strchr(path, '?') ? '&' : '?',
                         (long long)SMALLER(most, PAGE_ITEMS));
        json_t *more = NULL;
        if (!client_step(cli, "GET", page, &cursor, &more, e)) return false;
        if (*items) json_array_extend(*items, more);
        if (!*items) *items = more;
    }
    return true;
}

const char *client_path(struct cli *cli, const char *prefix, const char *text) {
    return arena_printf(&cli->arena, "%s%s", prefix, http_encode(&cli->arena, text));
}

json_t *client_text(struct cli *cli, const char *text) {
    return text ? json_string(text_repair(&cli->arena, text, SIZE_MAX)) : json_null();
}

static void tell_of_waiting_work(struct cli *cli) {
    json_t *status = NULL;
    struct err e;
    if (!client_call(cli, "GET", "/admin/status", NULL, &status, &e)) return;
    json_t *lanes = json_object_get(status, "lanes");
    json_int_t jobs = 0;
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        static const char *const states[] = {"waiting", "delayed", "running"};
        for (size_t j = 0; j < COUNT(states); j++) {
            jobs += field_number(json_array_get(lanes, i), states[j]);
        }
    }
    if (jobs == 0) return;
    fprintf(stderr, "No server is running: %lld %s waiting for `sleetgarden serve`.\n", jobs,
            jobs == 1 ? "job is" : "jobs are");
}

/* Drops root for good. It was kept as the saved user id, for opening the caller's files. */
static void give_up_kept_root(void) {
    uid_t real = 0;
    uid_t owner = 0;
    uid_t saved = 0;
    if (getresuid(&real, &owner, &saved) != 0 || saved == owner) return;
    if (setresgid(getegid(), getegid(), getegid()) != 0 || setresuid(owner, owner, owner) != 0) {
        die("cannot give up root");
    }
}

void client_close(struct cli *cli) {
    give_up_kept_root();
    struct client *client = cli->client;
    if (!client) return;
    if (client->embedded_server.is_running && !client->embedded_server.copy)
        tell_of_waiting_work(cli);
    curl_easy_cleanup(client->curl);
    embedded_server_stop(&client->embedded_server, &client->folder);
    curl_global_cleanup();
    json_decref(client->answers);
    data_folder_close(&client->folder);
}
