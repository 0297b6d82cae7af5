/* WebDAV's PROPFIND. */
#include "api/core/reply.h"
#include "api/dav/multistatus.h"
#include "app/ingest/path_checksums.h"
#include "model/version.h"
#include "store/ingest/paths.h"

#define PIECE_ENTRIES 250
#define PIECE_BYTES (512 * KIB) /* long names, properties and locks end a piece early */

/* The state of a PROPFIND, kept from one piece of the answer to the next. The answer is streamed if
 * it has more than PIECE_ENTRIES entries, or if a file's checksums must be computed first. */
struct listing {
    struct download download;
    struct dav_body asked;
    struct tree_facts facts;
    bool wants_checksums;
    struct path_checksums checksums;

    bool is_of_folder; /* the folder's contents are listed too */
    struct path last;  /* the last entry that was listed */
    char last_name[FILENAME_MAX_BYTES + 1];
};

/* Adds the entry to the answer. If its checksums must be computed first, this adds nothing and sets
 * checksums.is_hashing. */
static bool add_entry(struct request *r, struct path_entry *entry, struct err *e) {
    struct listing *listing = r->state;
    if (listing->wants_checksums && !path_checksums_begin(r->db, &listing->checksums, entry, e))
        return false;
    if (listing->checksums.is_hashing) return true;
    struct path_entry listed = dav_entry_as_listed(entry);
    return multistatus_add_entry(r, &listing->facts, &listed, &listing->asked, e);
}

static bool end_listing(struct request *r) {
    struct listing *listing = r->state;
    buffer_add_text(&r->stream, MULTISTATUS_TAIL);
    listing->download.is_complete = true;
    return true;
}

static bool add_piece_of_folder(struct request *r, struct err *e) {
    struct listing *listing = r->state;
    struct path_list list = {.most = PIECE_ENTRIES};
    if (!paths_list_after(r->db, &listing->last, &list, e)) return false;
    for (size_t i = 0; i < list.count; i++) {
        if (!add_entry(r, &list.items[i], e)) return false;
        if (listing->checksums.is_hashing) return true;
        TEXT_COPY(listing->last_name, list.items[i].path.name);
        if (r->stream.size > PIECE_BYTES) return true;
    }
    return list.count == list.most || end_listing(r);
}

static bool add_only_entry(struct request *r, struct err *e) {
    const struct listing *listing = r->state;
    struct path_entry entry;
    if (!dav_tree_find(dav_tree_of(r), dav_path(r), &entry, e) || !add_entry(r, &entry, e))
        return false;
    return listing->checksums.is_hashing || end_listing(r);
}

static bool add_piece(struct request *r, struct err *e) {
    const struct listing *listing = r->state;
    return listing->is_of_folder ? add_piece_of_folder(r, e) : add_only_entry(r, e);
}

static void release_listing(struct download *download) {
    path_checksums_release(&CONTAINER_OF(download, struct listing, download)->checksums);
}

static bool asks_for_checksums(const struct dav_body *asked) {
    for (size_t i = 0; i < asked->count; i++) {
        if (property_is(&asked->properties[i], OWNCLOUD, "checksums")) return true;
    }
    return false;
}

static bool start_listing(struct request *r, struct err *e) {
    struct listing *listing = REQUEST_STATE(r, struct listing);
    struct path_entry entry;
    const char *depth = http_header(r->http, "Depth");
    if (!dav_xml_parse(r->arena, r->text.bytes, r->text.size, &listing->asked, e) ||
        !dav_tree_find(dav_tree_of(r), dav_path(r), &entry, e) ||
        !multistatus_read_facts(r, &listing->facts, e)) {
        return false;
    }
    listing->is_of_folder = entry.is_folder && !text_equal(depth, "0");
    if (listing->is_of_folder && depth && !text_equal(depth, "1"))
        return fail(e, ERR_DENIED, "List one folder at a time, with a Depth of 0 or 1.");
    listing->download.release = release_listing;
    listing->wants_checksums = asks_for_checksums(&listing->asked);
    listing->checksums = PATH_CHECKSUMS_INIT;
    listing->last = (struct path){entry.path.owner_key, SOURCE_DAV,
                                  path_as_folder(r->arena, &entry.path), listing->last_name};

    buffer_add_text(&r->stream, MULTISTATUS_HEAD);
    if (listing->is_of_folder && !add_entry(r, &entry, e)) return false;
    if (!add_piece(r, e)) return false;
    if (listing->download.is_complete) {
        reply_text(r, DAV_XML_TYPE, r->stream.bytes);
        buffer_release(&r->stream); /* the reply has a copy, and a slow client would pin both */
    } else {
        /* Or nginx would hold back the keep-alive line breaks. */
        reply_header(r, "X-Accel-Buffering", "no");
        reply_download(r, DAV_XML_TYPE, &listing->download);
    }
    return reply_empty(r, 207);
}

bool handle_dav_list(struct request *r, struct err *e) {
    struct listing *listing = r->state;
    if (!listing) return start_listing(r, e);
    return listing->checksums.is_hashing ||
           (multistatus_read_facts(r, &listing->facts, e) && add_piece(r, e));
}

static bool save_checksums(struct request *r, struct err *e) {
    const struct listing *listing = r->state;
    return path_checksums_save(r->db, &listing->checksums, e);
}

/* Hashes the next slice of a file, and sends a line break so that the client does not time out. */
bool handle_dav_list_hash(struct request *r, struct err *e) {
    struct listing *listing = r->state;
    if (!listing->checksums.is_hashing) return true;
    if (!path_checksums_hash(&listing->checksums, r->library, e)) return false;
    if (!listing->checksums.is_hashing) listing->download.write = save_checksums;
    buffer_add_text(&r->stream, "\n");
    return true;
}
