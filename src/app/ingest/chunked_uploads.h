/* The rules of Nextcloud's chunked uploads. An app makes a folder under a name of its choice, puts
 * chunks into it in any order, and then asks for them to be joined at a path of its tree. Only the
 * joined file is an upload, which goes through the same commit as any other. */
#pragma once

#include "app/ingest/dav_tree.h"
#include "model/settings/settings.h"
#include "store/ingest/chunks.h"

#define CHUNKS_MAX 10000

MUST_USE bool chunked_upload_open(struct dav_tree tree, const struct settings *settings,
                                  const char *name, struct err *e);

/* Sets the chunk's name and position. A name is a number, or a range such as "0-1023". */
MUST_USE bool chunk_parse_name(struct arena *a, const char *name, struct chunk *chunk,
                               struct err *e);

/* How large the chunk at that position may be under max_upload. */
MUST_USE bool chunked_upload_room(struct dav_tree tree, const struct settings *settings,
                                  const char *name, int64_t position, int64_t *room_bytes,
                                  struct err *e);

/* Records a chunk that is durable in quarantine. */
MUST_USE bool chunked_upload_add(struct dav_tree tree, const struct settings *settings,
                                 const char *name, const struct chunk *chunk, struct err *e);

/* Whether the chunks make a whole file. `expected_bytes` is -1 if the app has not told the size,
 * and then their names must follow each other without a gap. */
MUST_USE bool chunked_upload_check_whole(const struct chunked_upload *upload,
                                         const struct chunk *chunks, int64_t expected_bytes,
                                         struct err *e);

/* Deletes the upload and its chunks. */
MUST_USE bool chunked_upload_close(struct dav_tree tree, const char *name, struct err *e);
