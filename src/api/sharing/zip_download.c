/* Sending a zip. For each piece, a reader opens the next file if none is open, as the caller may
 * have it at that moment; then the disk pool adds one block of it. What the caller may not have is
 * left out, and named in a last entry. Any other fault cuts the download off, and so
 * does a file that turns out to be damaged, before its last block. */
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/sharing/zip_writer.h"
#include "api/sharing/zips.h"
#include "app/photos/download_source.h"
#include "app/photos/original_reader.h"
#include "base/clock.h"
#include "http/fields.h"
#include "model/file_names.h"
#include "store/photos/companions.h"
#include "store/photos/photos.h"

#define BLOCK_BYTES (256 * KIB)
#define NOTE_NAME "Left out.txt"
#define NOTE_MAX_BYTES ((size_t)256 * KIB)

struct entry {
    struct arena arena;
    struct original_reader file; /* its fd is -1 between entries */
    bool is_thumbnail;
    struct redaction redaction;
    int64_t size_bytes; /* in the zip; a veil may keep less than the whole file */
};

struct sending {
    struct download download;
    struct zip zip;
    size_t next; /* in the zip's photos */

    /* While a photo's companions follow it. */
    int64_t parent_key;
    int64_t parent_number; /* in its name */
    int64_t last_companion_key;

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
    if (!zip_of_request(r, &zip, e)) return false;
    struct sending *s = REQUEST_STATE(r, struct sending);
    s->download.release = release;
    s->zip = zip;
    s->entry.file.fd = -1;
    s->writer = zip_writer_open(&r->stream);

    const char *name = file_name_safe(r->arena, arena_printf(r->arena, "%s.zip", zip.title));
    reply_header(r, "Content-Disposition", http_disposition(r->arena, "attachment", name));
    reply_header(r, "X-Accel-Buffering", "no"); /* or nginx would copy it to its own disk */
    return reply_download(r, "application/zip", &s->download);
}

/* `filename` is NULL if the caller may no longer see even that. False if `e` is a fault. */
static bool leave_out(struct sending *s, const char *filename, const struct err *e) {
    if (e->code != ERR_NOT_FOUND && e->code != ERR_DENIED) return false;
    s->left_out++;
    if (filename && s->note.size < NOTE_MAX_BYTES)
        buffer_printf(&s->note, "%s: %s\n", filename, e->text);
    return true;
}

static int64_t time_of(const struct version *v) {
    const struct taken_time *taken = version_taken(v);
    return version_sort_ms(v) - (taken->has_offset ? taken->offset_minutes * MINUTE_MS : 0);
}

static bool report_loss(struct request *r, struct err *e) {
    const struct sending *s = r->state;
    return original_reader_report_loss(r->db, &s->entry.file, e);
}

/* Always fails. A lost original is marked first, so that the next try leaves it out and names it.
 */
static bool fail_on_file(struct sending *s) {
    if (s->entry.file.loss != BLOB_INTACT && !s->entry.is_thumbnail)
        s->download.write = report_loss;
    return false;
}

static bool open_entry(struct request *r, const struct version *v, int64_t *number, struct err *e) {
    struct sending *s = r->state;
    struct entry *entry = &s->entry;
    struct download_source download_source;
    if (!download_source_choose(r->db, &r->caller.viewer, v, &download_source, e))
        return leave_out(s, v->filename, e);
    entry->is_thumbnail = download_source.kind == DOWNLOAD_THUMBNAIL;
    if (!original_reader_open(&entry->file, r->library, &entry->arena, v->key, download_source.blob,
                              e))
        return fail_on_file(s);

    entry->size_bytes = download_source.size_bytes;
    entry->redaction = download_source.redaction;
    if (download_source.redaction.size > 0)
        entry->redaction.bytes = (uint8_t *)arena_copy(
            &entry->arena, download_source.redaction.bytes, download_source.redaction.size);
    const char *name = file_names_take(&s->names, r->arena, download_source.filename, number);
    return zip_writer_begin_entry(s->writer, name, download_source.size_bytes, time_of(v), e);
}

static bool open_next_photo(struct request *r, struct err *e) {
    struct sending *s = r->state;
    struct photo_view view;
    const struct photo *photo = &view.current.photo;
    bool may = false;
    if (!photos_find_key(r->db, s->zip.photo_keys[s->next++], &view, e) ||
        !access_check(r->db, &r->caller.viewer, &view.current, &may, e) ||
        !(may || photos_fail_missing(e))) {
        return leave_out(s, NULL, e);
    }
    if (photo->role == ROLE_COMPANION && zip_has(&s->zip, photo->parent_key)) return true;

    s->parent_key = photo->owner_key == r->caller.viewer.user_key ? photo->key : 0;
    s->parent_number = 1;
    s->last_companion_key = 0;
    return open_entry(r, &view.current, &s->parent_number, e);
}

/* It takes its photo's number, so that the two still share a stem. */
static bool open_next_companion(struct request *r, struct err *e) {
    struct sending *s = r->state;
    struct version_list list;
    int64_t number = s->parent_number;
    if (!companions_list(r->db, s->parent_key, &list, e)) return false;
    while (list.count > 0) {
        const struct version *v = &list.items[--list.count];
        if (v->photo.key <= s->last_companion_key) continue;
        s->last_companion_key = v->photo.key;
        return open_entry(r, v, &number, e);
    }
    s->parent_key = 0;
    return true;
}

static bool has_more(const struct sending *s) {
    return s->parent_key || s->next < s->zip.count;
}

bool handle_zip_find_file(struct request *r, struct err *e) {
    const struct sending *s = r->state;
    if (!s) return start(r, e);
    if (s->entry.file.fd >= 0 || !has_more(s)) return true;
    return s->parent_key ? open_next_companion(r, e) : open_next_photo(r, e);
}

/* What a veil cuts off the end is read too, since the hash is of the whole file. */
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
    if (has_more(s)) return true;
    s->download.is_complete = true;
    return (s->left_out == 0 || add_note(s, r->arena, e)) && zip_writer_finish(s->writer, e);
}
