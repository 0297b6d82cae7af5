/* `serve`. It locks the data folder, opens the server and its port, and starts the workers and the
 * background tasks. It prints the banner once they have reported, and stops on a signal. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/cli/commands.h"
#include "cmd/serve/banner.h"
#include "cmd/serve/marker.h"
#include "cmd/serve/server.h"
#include "cmd/serve/systemd.h"
#include "cmd/serve/trimming.h"
#include "cmd/serve/worker_configs.h"
#include "jobs/alerter.h"
#include "jobs/monitor.h"
#include "jobs/reconciler.h"
#include "jobs/replica/replicator.h"
#include "jobs/watcher.h"
#include "store/accounts/users.h"
#include "store/db/database_size.h"

#define BANNER_WAIT_MS (3 * SECOND_MS) /* the official signatures take far longer to load */

/* The banner also waits for the reconciler's first batch, which follows a check of the whole
 * database. Above this size that check takes too long to wait for. */
#define QUICKLY_CHECKED_BYTES (32 * MIB)

#define STOP_DEADLINE_S 9

struct serving {
    struct server server;
    struct cli *cli;
    struct services services;
    int64_t machine_bytes;
    int64_t render_bytes;
    int port;
    struct err err; /* why it stopped by itself */

    struct reconciler *reconciler;
    struct alerter *alerter;
    struct watcher *watcher;
    struct monitor *monitor;
    bool has_reconciled;
    struct db_step first_read;
    bool has_read;
    bool has_accounts;
    int64_t database_pages;

    uv_signal_t signals[2];
    struct watchdog watchdog;
    uv_timer_t timeout;
    uv_timer_t trimming;
    bool has_printed_banner;
    bool has_named_signatures;
};

static void print_banner_when_known(struct serving *s) {
    if (!s->has_read || s->server.is_stopping || s->has_named_signatures) return;
    struct health health = {0};
    runner_fill_health(s->server.runner, &health);
    health_fill_library(&health, &s->server.library);
    bool is_scanner_known = health.scanner.worker.state != WORKER_STARTING;
    bool awaits_reconciler =
        !s->has_reconciled && s->database_pages * DATABASE_PAGE_BYTES <= QUICKLY_CHECKED_BYTES;
    bool is_waiting =
        uv_is_active((uv_handle_t *)&s->timeout) &&
        (!is_scanner_known || health.renderer.state == WORKER_STARTING || awaits_reconciler);
    if (is_waiting || (s->has_printed_banner && !is_scanner_known)) return;

    if (s->has_printed_banner) {
        banner_print_health(&s->cli->settings, &health);
    } else {
        /* A library whose database is missing or damaged also has no accounts. It must not offer to
         * create a first one. */
        bool is_new =
            !s->has_accounts && health.mass_loss == LOSS_NONE && !health.is_database_damaged;
        const char *secret = is_new ? api_setup_secret(s->server.api) : NULL;
        banner_print(&s->cli->settings, s->port, secret, &health);
        systemd_notify("READY=1");
    }
    s->has_printed_banner = true;
    s->has_named_signatures = is_scanner_known;
}

static void on_timeout(uv_timer_t *timer) {
    print_banner_when_known(CONTAINER_OF(timer, struct serving, timeout));
}

static void update_render_memory(struct serving *s) {
    int64_t signature_bytes = scanner_health(s->services.scanner)->signature_bytes;
    if (signature_bytes < 0) return;
    int64_t bytes = render_memory_of(&s->cli->settings, s->machine_bytes, signature_bytes);
    if (bytes == s->render_bytes) return;
    s->render_bytes = bytes;
    renderer_set_memory(s->services.renderer, bytes);
    LOG(LOG_INFO, "render_memory follows the signatures", LOG_INT("bytes", bytes));
}

static void on_worker_change(void *context) {
    struct serving *s = context;
    if (s->server.is_stopping) return;
    const struct worker_health *workers[] = {&scanner_health(s->services.scanner)->worker,
                                             renderer_health(s->services.renderer)};
    for (size_t i = 0; i < COUNT(workers); i++) {
        if (workers[i]->state != WORKER_CANNOT_CONFINE) continue;
        err_set(&s->err, ERR_DENIED, "%s", workers[i]->problem);
        server_stop(&s->server);
        return;
    }
    update_render_memory(s);
    runner_wake(s->server.runner);
    print_banner_when_known(s);
}

static void on_reconciled(void *context) {
    struct serving *s = context;
    s->has_reconciled = true;
    print_banner_when_known(s);
}

/* The reconciler removes the files that the database does not refer to, and the replicator copies
 * the database, so they start only once it has been checked for damage. */
static void on_database_checked(void *context) {
    struct serving *s = context;
    if (!s->reconciler) s->reconciler = reconciler_open(&s->server.library, on_reconciled, s);
    if (s->server.library.replicator) replicator_start(s->server.library.replicator);
}

static void on_resumed(void *context) {
    struct serving *s = context;
    runner_wake(s->server.runner);
    if (s->reconciler) reconciler_wake(s->reconciler);
}

static bool look_at_database(struct db_step *step, struct db *db, struct err *e) {
    struct serving *s = CONTAINER_OF(step, struct serving, first_read);
    return users_exist(db, &s->has_accounts, e) && database_pages_in_use(db, &s->database_pages, e);
}

static void on_first_read(struct db_step *step) {
    struct serving *s = CONTAINER_OF(step, struct serving, first_read);
    s->has_read = true;
    print_banner_when_known(s);
}

static bool start_jobs(struct serving *s, struct err *e) {
    struct arena *arena = &s->cli->arena;
    const struct settings *settings = &s->cli->settings;
    const char *scratch = arena_printf(arena, "%s/scratch", settings->data);
    if (mkdir(scratch, 0700) != 0 && errno != EEXIST)
        return fail_errno(e, "cannot create %s", scratch);

    struct scanner_config scanner = scanner_config_of(arena, settings);
    struct renderer_config renderer = renderer_config_of(arena, settings);
    s->machine_bytes = scanner.memory_bytes;
    s->render_bytes = renderer.memory_bytes;
    scanner.scratch_dir = scratch;
    scanner.disk = s->server.library.disk;
    scanner.on_change = renderer.on_change = on_worker_change;
    scanner.context = renderer.context = s;
    s->services = (struct services){&s->server.library,
                                    scanner_open(&s->server.loop, &scanner),
                                    renderer_open(&s->server.loop, &renderer),
                                    {&s->server.loop, renderer.program, renderer.allow_unconfined}};
    s->server.runner = runner_open(&s->services);
    api_set_runner(s->server.api, s->server.runner);
    s->monitor = monitor_open(&s->server.library,
                              &(struct monitor_hooks){on_database_checked, on_resumed, s});
    if (settings->watch_dir) s->watcher = watcher_open(&s->server.library);
    if (settings->alert_url) s->alerter = alerter_open(&s->server.library, s->server.runner);
    return true;
}

static void on_jobs_ended(struct server *server) {
    struct serving *s = CONTAINER_OF(server, struct serving, server);
    scanner_close(s->services.scanner);
    renderer_close(s->services.renderer);
}

/* A disk that hangs must not hold up the stop; leaving now is as safe as a crash. */
static void on_stop_deadline(UNUSED int number) {
    _exit(EXIT_DONE);
}

static void on_stop(struct server *server) {
    struct serving *s = CONTAINER_OF(server, struct serving, server);
    LOG(LOG_INFO, "stopping");
    systemd_notify("STOPPING=1");
    watchdog_close(&s->watchdog);
    if (s->monitor) monitor_close(s->monitor);
    if (s->reconciler) reconciler_close(s->reconciler);
    if (s->watcher) watcher_close(s->watcher);
    if (s->alerter) alerter_close(s->alerter);
    uv_close((uv_handle_t *)&s->timeout, NULL);
    uv_close((uv_handle_t *)&s->trimming, NULL);
    for (size_t i = 0; i < COUNT(s->signals); i++) {
        int number = s->signals[i].signum;
        uv_close((uv_handle_t *)&s->signals[i], NULL);
        signal(number, SIG_IGN);
    }
    signal(SIGALRM, on_stop_deadline);
    alarm(STOP_DEADLINE_S);
}

static void on_signal(uv_signal_t *signal, UNUSED int number) {
    server_stop(signal->data);
}

static void watch_for_stop(struct serving *s) {
    static const int numbers[COUNT(s->signals)] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        uv_signal_init(&s->server.loop, &s->signals[i]);
        s->signals[i].data = &s->server;
        uv_signal_start(&s->signals[i], on_signal, numbers[i]);
    }
    uv_timer_init(&s->server.loop, &s->timeout);
    uv_timer_start(&s->timeout, on_timeout, BANNER_WAIT_MS, 0);
    s->server.on_stop = on_stop;
    s->server.on_jobs_ended = on_jobs_ended;
}

static bool take_locks(struct data_folder *folder, const char *path, struct err *e) {
    if (!data_folder_lock(folder, LOCK_SERVE, LOCK_TRY)) {
        return fail(e, ERR_CONFLICT, "another server is already running on %s", path);
    }
    if (data_folder_lock(folder, LOCK_WRITER, LOCK_TRY)) return true;
    fputs("sleetgarden: waiting for a command that is using the library\n", stderr);
    return data_folder_lock(folder, LOCK_WRITER, LOCK_WAIT) ||
           fail_errno(e, "cannot lock %s", path);
}

static bool serve(struct cli *cli, struct data_folder *folder, struct err *e) {
    const struct settings *settings = &cli->settings;
    struct serving s = {.cli = cli, .port = settings->listen.port};
    struct start_extender extender;
    start_extender_open(&extender);
    bool is_open = server_open(&s.server, settings, folder, e);
    start_extender_close(&extender);
    if (!is_open) return false;

    watch_for_stop(&s);
    watchdog_open(&s.watchdog, &s.server.library);
    trimming_start(&s.server.loop, &s.trimming);
    if (http_server_listen(s.server.http, settings->listen.host, &s.port, &s.err) &&
        start_jobs(&s, &s.err)) {
        server_announce_port(&s.server, s.port);
        s.first_read = (struct db_step){.run = look_at_database, .done = on_first_read};
        store_read(s.server.library.store, &s.first_read);
    } else {
        server_stop(&s.server);
    }
    server_run(&s.server);
    *e = s.err;
    return s.err.code == ERR_NONE;
}

bool serve_run(struct cli *cli, struct err *e) {
    static char output_buffer[BUFSIZ]; /* the banner goes out in one piece */
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    log_set_level(cli->settings.log_level);
    trimming_prepare();

    if (!marker_check(&cli->settings, e)) return false;
    struct data_folder folder;
    bool ok = data_folder_open(&folder, cli->settings.data, true, e) &&
              take_locks(&folder, cli->settings.data, e) && serve(cli, &folder, e);
    data_folder_close(&folder);
    return ok;
}
