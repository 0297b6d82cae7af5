#include "store/ingest/reservations.h"

#include "store/db/query.h"

bool reservations_measure_unsent(struct db *db, int64_t owner_key, int64_t link_key,
                                 int64_t except_guest_key, struct unsent *unsent, struct err *e) {
    *unsent = (struct unsent){0};
    struct query q =
        QUERY(db,
              "SELECT sum(size_bytes - received_bytes),"
              " sum(size_bytes - received_bytes) FILTER (WHERE share_key = ?2),"
              " count(*) FILTER (WHERE share_key = ?2 AND received_bytes = 0)"
              " FROM versions v INDEXED BY versions_open_by_owner"
              " CROSS JOIN photos p ON p.key = photo_key LEFT JOIN guests g ON g.key = guest_key"
              " WHERE v.owner_key = ?1 AND v.status IN ('uploading', 'transferred')"
              " AND number = 1 AND guest_name NOT NULL AND guest_key IS NOT ?3",
              INT(owner_key), INT(link_key), INT(except_guest_key));
    if (query_next(&q)) {
        unsent->bytes = col_int(&q);
        unsent->link_bytes = col_int(&q);
        unsent->link_files = col_int(&q);
    }
    return query_close(&q, e);
}
