/* The admin routes that list the audit trail and the applied migrations. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "store/accounts/audit.h"
#include "store/db/migrate.h"

bool handle_admin_audit(struct request *r, struct err *e) {
    struct page page;
    return query_paging(r, &page, e) && audit_list(r->db, &page, e) && reply_page(r, &page);
}

bool handle_admin_migrations(struct request *r, struct err *e) {
    json_t *list = NULL;
    return migrations_to_json(r->db, &list, e) && reply_list(r, list, NULL);
}
