/* `doctor`: looks at the installation as the library's owner, and changes nothing. It neither
 * creates nor migrates a library, so it can be run before the first start or an upgrade. */
#include "cmd/doctor/doctor.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/data_folder.h"
#include "cmd/cli/output.h"
#include "cmd/serve/marker.h"

#define INDENT 22
#define LINE_WIDTH 100

static void add(struct doctor *d, const char *state, const char *finding, const char *fix) {
    json_array_append_new(d->findings, json_pack("{ss ss so so}", "check", d->check, "state", state,
                                                 "finding", client_text(d->cli, finding), "cure",
                                                 client_text(d->cli, fix)));
}

void doctor_pass(struct doctor *d, const char *finding) {
    add(d, "ok", finding, NULL);
}

void doctor_warn(struct doctor *d, const char *finding, const char *fix) {
    add(d, "warning", finding, fix);
}

void doctor_fault(struct doctor *d, const char *finding, const char *fix) {
    add(d, "fault", finding, fix);
    d->cli->exit_status = EXIT_FAILED;
}

static void report_no_library(struct doctor *d, const struct err *e) {
    const char *data = d->settings->data;
    if (e->code == ERR_NOT_FOUND) {
        doctor_warn(d, SAY(d, "There is no library in %s.", data),
                    "Name its folder with --data, or create one with `sleetgarden serve`.");
    } else {
        doctor_fault(d, SAY(d, "The library cannot be opened: %s.", e->text),
                     SAY(d,
                         "Run this as root or as the owner of %s, who must own all that is in "
                         "it, on a disk that can be written.",
                         data));
    }
}

static void check_library(struct doctor *d) {
    const char *data = d->settings->data;
    struct data_folder folder;
    struct err e;
    if (!marker_check(d->settings, &e)) {
        doctor_fault(d, "The library is gone.", SAY(d, "As `serve` says: %s", e.text));
        return;
    }
    bool is_open = data_folder_open(&folder, data, false, &e);
    bool is_served = is_open && data_folder_is_served(&folder);
    if (folder.fd >= 0) d->folder_fd = fcntl(folder.fd, F_DUPFD_CLOEXEC, 0);
    d->can_open = is_open;
    d->has_library = is_open || e.code != ERR_NOT_FOUND;
    data_folder_close(&folder);

    json_t *status = NULL;
    if (!is_open) {
        report_no_library(d, &e);
    } else if (is_served && !client_call(d->cli, "GET", "/admin/status", NULL, &status, &e)) {
        doctor_fault(d, SAY(d, "The server does not answer: %s.", e.text),
                     "Read its log (`journalctl -u sleetgarden`), and restart it.");
    } else {
        if (json_is_true(json_object_get(status, "serving"))) d->status = status;
        doctor_pass(d, SAY(d, "%s; %s server is running.", data, d->status ? "its" : "no"));
    }
}

static void print_findings(struct doctor *d) {
    const char *margin = SAY(d, "%*s", INDENT - 1, "");
    for (size_t i = 0; i < json_array_size(d->findings); i++) {
        json_t *row = json_array_get(d->findings, i);
        struct paragraph shape = {.margin = margin, .width = LINE_WIDTH};
        shape.lead = SAY(d, "%-9s%-*s", output_field(d->cli, row, "state"), INDENT - 10,
                         output_field(d->cli, row, "check"));
        output_paragraph(shape, output_field(d->cli, row, "finding"));
        if (json_is_null(json_object_get(row, "cure"))) continue;
        shape.lead = SAY(d, "%*s", INDENT - 1, "Cure:");
        output_paragraph(shape, output_field(d->cli, row, "cure"));
    }
}

bool doctor_run(struct cli *cli, UNUSED struct err *e) {
    static const struct {
        const char *name;
        check_fn *run;
        bool needs_folder;
    } checks[] = {
        {"library", check_library, false},
        {"permissions", check_permissions, true},
        {"disk", check_disk, true},
        {"file system", check_file_system, true},
        {"database", check_database, true},
        {"files", check_files, true},
        {"confinement", check_confinement, false},
        {"scanner", check_scanner, false},
        {"signatures", check_signatures, false},
        {"updates", check_updates, false},
        {"memory", check_memory, false},
        {"decoders", check_decoders, false},
        {"playback", check_playback, false},
        {"documents", check_documents, false},
        {"ocr", check_ocr, false},
        {"proxy", check_proxy, false},
        {"backups", check_backups, false},
        {"backups", check_last_backup, true},
        {"watch_dir", check_watching, false},
    };
    struct doctor d = {.cli = cli,
                       .arena = &cli->arena,
                       .settings = &cli->settings,
                       .findings = json_array(),
                       .folder_fd = -1};
    log_set_level(LOG_LEVEL_COUNT);
    for (size_t i = 0; i < COUNT(checks); i++) {
        d.check = checks[i].name;
        if (d.folder_fd >= 0 || !checks[i].needs_folder) checks[i].run(&d);
    }
    if (!output_as_json(cli, d.findings)) print_findings(&d);
    json_decref(d.findings);
    if (d.folder_fd >= 0) close(d.folder_fd);
    return true;
}
