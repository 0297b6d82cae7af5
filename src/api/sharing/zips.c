/* The routes that select photos for a zip, and that send it.
 *
 * A zip is streamed by repeating two steps. On a reader, the next file is opened if none is open,
 * with the access that the caller has at that moment. On the disk pool, one block of it is added.
 * A file that the caller may not have is left out, and named in a note at the end. Any other error
 * cuts the download off. So does a damaged file, before its last block is sent. */
#include "app/sharing/zips.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/core/router.h"
#include "api/handlers.h"
#include "api/sharing/zip_writer.h"
#include "app/photos/download_source.h"
#include "app/photos/original_reader.h"
#include "base/clock.h"
#include "blob/remote.h"
#include "http/fields.h"
#include "model/file_names.h"

#define BLOCK_BYTES (256 * KIB)
#define NOTE_NAME "Left out.txt"
#define NOTE_MAX_BYTES ((size_t)256 * KIB)

static const char *holder_of(const struct request *r) {
    const struct share *link = r->caller.viewer.link;
    return link ? link->id : r->caller.user.id;
}

static bool find(struct request *r, struct zip *zip, struct err *e) {
    *zip = (struct zip){.id = r->params[0], .holder = holder_of(r)};
    return zips_find(r->db, zip, e);
}

bool handle_zip_choose(struct request *r, struct err *e) {
    const char *album_id = NULL;
    struct zip_selection *selection = REQUEST_STATE(r, struct zip_selection);
    return body_text(r, "albumId", &album_id, e) &&
           zip_select(r->db, &r->caller.viewer, json_object_get(r->body, "photoIds"), album_id,
                      selection, e) &&
           zip_check_bucket(r->db, r->library->blobs, &selection->zip, e);
}

static bool reply_zip(struct request *r, int status, const struct zip *zip) {
    const char *url = arena_printf(r->arena, "%s/zips/%s", router_prefix(r), zip->id);
    if (status == 201) reply_header(r, "Location", url);
    return reply_data(r, status,
                      json_pack("{ss ss sI sI}", "id", zip->id, "url", url, "count",
                                (json_int_t)zip->count, "size", (json_int_t)zip->size_bytes));
}

bool handle_zip_create(struct request *r, struct err *e) {
    struct zip zip = {.holder = holder_of(r)};
    return zip_create(r->db, &zip, r->state, e) && reply_zip(r, 201, &zip);
}

bool handle_zip_extend(struct request *r, struct err *e) {
    struct zip zip;
    return find(r, &zip, e) && zip_extend(r->db, &zip, r->state, e) && reply_zip(r, 200, &zip);
}

/* The file that is being added to the zip. */
struct entry {
    struct arena arena;
    struct original_reader file; /* its fd is -1 between entries */
    bool is_thumbnail;
    struct redaction redaction;
    int64_t size_bytes; /* in the zip; a redaction may cut off the end of the file */
};

struct sending {
    struct download download;
    struct zip_cursor cursor;
    int64_t photo_number; /* what was put into the last photo's name to make it unique */
    struct entry entry;
    struct file_names names;
    struct zip_writer *writer;
    struct buffer note;
    size_t left_out;
    char block[BLOCK_BYTES];
};

static void close_entry(struct entry *entry) {
    original_reader_close(&entry->file);
    arena_release(&entry->arena);
    *entry = (struct entry){.file.fd = -1};
}

static void release(struct download *download) {
    struct sending *s = CONTAINER_OF(download, struct sending, download);
    close_entry(&s->entry);
    file_names_release(&s->names);
    zip_writer_close(s->writer);
    buffer_release(&s->note);
}

static bool start(struct request *r, struct err *e) {
    struct zip zip;
    if (!find(r, &zip, e) || !zip_check_bucket(r->db, r->library->blobs, &zip, e)) return false;
    struct sending *s = REQUEST_STATE(r, struct sending);
    s->download.release = release;
    s->cursor.zip = zip;
    s->entry.file.fd = -1;
    s->writer = zip_writer_open(&r->stream);

    const char *name = file_name_safe(r->arena, arena_printf(r->arena, "%s.zip", zip.title));
    reply_header(r, "Content-Disposition", http_disposition(r->arena, "attachment", name));
    reply_header(r, "X-Accel-Buffering", "no"); /* or nginx would copy it to its own disk */
    return reply_download(r, "application/zip", &s->download);
}

/* Notes that a file is left out because of `e`, or returns false if `e` is a real error.
 * `filename` is NULL if the caller may no longer see even the name. */
static bool leave_out(struct sending *s, const char *filename, const struct err *e) {
    if (e->code != ERR_NOT_FOUND && e->code != ERR_DENIED && e->code != ERR_GONE) return false;
    s->left_out++;
    if (filename && s->note.size < NOTE_MAX_BYTES)
        buffer_printf(&s->note, "%s: %s\n", filename, e->text);
    return true;
}

static bool report_loss(struct request *r, struct err *e) {
    const struct sending *s = r->state;
    return original_reader_report_loss(r->db, &s->entry.file, e);
}

/* Always fails. If an original is missing or damaged, a write step records that first, so that the
 * next download leaves the file out and names it. */
static bool fail_on_file(struct sending *s) {
    if (s->entry.file.loss != BLOB_INTACT && !s->entry.is_thumbnail)
        s->download.write = report_loss;
    return false;
}

static bool open_entry(struct request *r, const struct version *v, int64_t *number, struct err *e) {
    struct sending *s = r->state;
    struct entry *entry = &s->entry;
    struct download_source source;
    if (!download_source_choose(r->db, &r->caller.viewer, v, &source, e))
        return leave_out(s, v->filename, e);
    entry->is_thumbnail = source.kind == DOWNLOAD_THUMBNAIL;
    if (!original_reader_open(&entry->file, r->library, &entry->arena, v->key, source.blob, e))
        return e->code == ERR_GONE ? leave_out(s, v->filename, e) : fail_on_file(s);

    entry->size_bytes = source.size_bytes;
    entry->redaction = source.redaction;
    if (source.redaction.size > 0)
        entry->redaction.bytes =
            (uint8_t *)arena_copy(&entry->arena, source.redaction.bytes, source.redaction.size);
    const char *name = file_names_take(&s->names, r->arena, source.filename, number);
    return zip_writer_begin_entry(s->writer, name, source.size_bytes,
                                  date_instant_ms(&v->photo.date.time), e);
}

static bool open_next_file(struct request *r, struct err *e) {
    struct sending *s = r->state;
    struct version v;
    bool is_companion = s->cursor.parent_key != 0;
    if (!zip_next_file(r->db, &r->caller.viewer, &s->cursor, &v, e)) return leave_out(s, NULL, e);
    if (!v.key) return true;

    /* A companion is numbered like its photo, so that their names still have the same stem. */
    if (is_companion) return open_entry(r, &v, &(int64_t){s->photo_number}, e);
    s->photo_number = 1;
    return open_entry(r, &v, &s->photo_number, e);
}

bool handle_zip_find_file(struct request *r, struct err *e) {
    struct sending *s = r->state;
    if (!s) return start(r, e);
    if (s->entry.file.fd >= 0 || !zip_has_more(&s->cursor)) return true;
    struct zip_cursor before = s->cursor;
    if (open_next_file(r, e)) return true;
    if (blob_is_being_fetched(e)) { /* the step will run again, for the same file */
        s->cursor = before;
        close_entry(&s->entry);
    }
    return false;
}

/* Bytes that a redaction cuts off are still read, because the whole file's hash is checked. */
static bool add_block(struct sending *s, struct err *e) {
    struct entry *entry = &s->entry;
    int64_t offset = entry->file.offset;
    size_t size = BLOCK_BYTES;
    if (!original_reader_read(&entry->file, s->block, &size, e)) return fail_on_file(s);

    size_t kept = (size_t)SMALLER((int64_t)size, LARGER(entry->size_bytes - offset, 0));
    if (entry->redaction.size > 0) redaction_apply(entry->redaction, offset, s->block, kept);
    if (original_reader_is_at_end(&entry->file)) close_entry(entry);
    return kept == 0 || zip_writer_add(s->writer, s->block, kept, e);
}

static bool add_note(struct sending *s, struct arena *a, struct err *e) {
    buffer_printf(&s->note, "Files left out, with any that were deleted or unshared since: %zu\n",
                  s->left_out);
    const char *name = file_names_take(&s->names, a, NOTE_NAME, &(int64_t){1});
    return zip_writer_begin_entry(s->writer, name, (int64_t)s->note.size, clock_wall_ms(), e) &&
           zip_writer_add(s->writer, s->note.bytes, s->note.size, e);
}

bool handle_zip_add_piece(struct request *r, struct err *e) {
    struct sending *s = r->state;
    if (s->entry.file.fd >= 0) return add_block(s, e);
    if (zip_has_more(&s->cursor)) return true;
    s->download.is_complete = true;
    if (s->left_out > 0 && !add_note(s, r->arena, e)) return false;
    return zip_writer_finish(s->writer, e);
}
