#include "rig.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

#define OUTPUT_MAX_BYTES (64 * KIB)

struct child {
    uv_process_t process;
    int output_fd;
    bool is_gone;
    struct child *older;
};

struct rig rig;
static struct child *children;

void assert_has(const char *text, const char *part) {
    if (!text || !strstr(text, part)) assert_string_equal(text ? text : "(nothing)", part);
}

void assert_lacks(const char *text, const char *part) {
    const char *found = text ? strstr(text, part) : NULL;
    if (found) assert_string_equal(found, "(nothing of the kind)");
}

void rig_turn(uint64_t began_ns) {
    assert_true(uv_hrtime() - began_ns < MINUTE_MS * 1000000);
    uv_run(&rig.loop, UV_RUN_NOWAIT);
    uv_sleep(1);
}

static void on_done(struct delivery *delivery) {
    CONTAINER_OF(delivery, struct parcel, delivery)->done_count++;
}

struct parcel *rig_send(enum adapter adapter, const char *url) {
    struct parcel *parcel = ARENA_NEW(&rig.arena, struct parcel);
    parcel->delivery = (struct delivery){
        .adapter = adapter, .url = url, .secret = SECRET, .message = rig.message, .done = on_done};
    publisher_send(rig.publisher, &parcel->delivery);
    assert_int_equal(parcel->done_count, 0);
    return parcel;
}

void assert_ends(struct parcel *parcel, enum delivery_outcome outcome, const char *detail) {
    AWAIT(parcel->done_count);
    assert_has(parcel->delivery.detail, detail);
    assert_int_equal(parcel->delivery.outcome, outcome);
    assert_int_equal(parcel->done_count, 1);
    assert_lacks(parcel->delivery.detail, "127.0.0.1");
    assert_lacks(parcel->delivery.detail, "hunter2");
}

static void on_child_closed(uv_handle_t *handle) {
    CONTAINER_OF(handle, struct child, process)->is_gone = true;
}

static void on_child_exit(uv_process_t *process, UNUSED int64_t status, UNUSED int signal) {
    uv_close((uv_handle_t *)process, on_child_closed);
}

struct child *rig_spawn(const char *command) {
    struct child *child = ARENA_NEW(&rig.arena, struct child);
    child->output_fd = mkostemp(TEXTF("%s/output-XXXXXX", rig.folder), O_CLOEXEC);
    uv_stdio_container_t output = {.flags = UV_INHERIT_FD, .data.fd = child->output_fd};
    uv_process_options_t options = {
        .file = "sh",
        .args = (char *[]){TEXTF("sh"), TEXTF("-ec"), TEXTF("%s", command), NULL},
        .cwd = rig.folder,
        .stdio = (uv_stdio_container_t[]){{.flags = UV_IGNORE}, output, output},
        .stdio_count = 3,
        .exit_cb = on_child_exit,
    };
    assert_int_equal(uv_spawn(&rig.loop, &child->process, &options), 0);
    child->older = children;
    return children = child;
}

const char *rig_output(const struct child *child) {
    static char output[OUTPUT_MAX_BYTES];
    ssize_t size = pread(child->output_fd, output, sizeof output - 1, 0);
    output[LARGER(size, 0)] = '\0';
    return output;
}

void rig_kill(struct child *child) {
    if (!uv_is_closing((uv_handle_t *)&child->process)) uv_process_kill(&child->process, SIGKILL);
    AWAIT(child->is_gone);
}

const char *rig_run(const char *command) {
    struct child *child = rig_spawn(command);
    AWAIT(child->is_gone);
    return text_trim(TEXTF("%s", rig_output(child)));
}

int rig_tls_before(const struct peer *peer, const char *when) {
    char top[PATH_MAX];
    assert_non_null(getcwd(top, sizeof top));
    struct child *front = rig_spawn(
        TEXTF("[ -f key.pem ] || openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256"
              " -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1,DNS:relay.localhost"
              " -keyout key.pem -out cert.pem 2>/dev/null;"
              "exec node '%s/tests/unit/publish/tls_front.js' %d %s",
              top, peer->port, when));
    AWAIT(strchr(rig_output(front), '\n'));
    int64_t port = 0;
    assert_true(text_to_count(text_trim(TEXTF("%s", rig_output(front))), &port));
    return (int)port;
}

void rig_trust_tls(void) {
    setenv("SSL_CERT_FILE", TEXTF("%s/cert.pem", rig.folder), 1);
}

int rig_open(UNUSED void **state) {
    signal(SIGPIPE, SIG_IGN);
    unsetenv("SSL_CERT_FILE");
    rig = (struct rig){
        .message = {.id = "evt_1",
                    .type = "PhotoReady",
                    .correlation_id = "c1",
                    .body = "{\"a\":1}"},
    };
    const char *temp = getenv("TMPDIR");
    rig.folder = mkdtemp(TEXTF("%s/publish-XXXXXX", temp ? temp : "/tmp"));
    assert_non_null(rig.folder);
    assert_int_equal(uv_loop_init(&rig.loop), 0);
    rig.publisher = publisher_open(&rig.loop);
    return 0;
}

int rig_close(UNUSED void **state) {
    for (struct child *child = children; child; child = child->older) rig_kill(child);
    rig_run(TEXTF("rm -r '%s'", rig.folder));
    for (; children; children = children->older) close(children->output_fd);
    peer_close_all();
    AWAIT(!uv_loop_alive(&rig.loop));

    publisher_close(rig.publisher);
    uv_run(&rig.loop, UV_RUN_NOWAIT);
    assert_int_equal(uv_loop_close(&rig.loop), 0);
    arena_release(&rig.arena);
    return 0;
}
