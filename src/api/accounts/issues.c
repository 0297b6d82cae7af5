/* The routes for issues, which are problem reports. Members see their own, and admins see all. */
#include "app/accounts/issues.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"

#define TITLE_MAX_BYTES 500
#define DESCRIPTION_MAX_BYTES 20000

static const char *const statuses[] = {"open", "closed"};

static int64_t owner_filter(const struct request *r) {
    return r->caller.permissions & MAY_ADMINISTER ? ANY_OWNER : r->caller.user.key;
}

static bool reply_issue(struct request *r, int status, const char *id, struct err *e) {
    json_t *json = NULL;
    return issues_to_json(r->db, id, owner_filter(r), &json, e) && reply_data(r, status, json);
}

bool handle_issue_create(struct request *r, struct err *e) {
    struct issue issue = {0};
    if (!body_needs_nonblank(r, "title", &issue.title, e) ||
        !clean_line(r, "title", TITLE_MAX_BYTES, &issue.title, e) ||
        !body_needs_nonblank(r, "description", &issue.description, e) ||
        !clean_lines(r, "description", DESCRIPTION_MAX_BYTES, &issue.description, e) ||
        !body_text(r, "photoId", &issue.photo_id, e) ||
        !issue_report(r->db, &r->caller.user, &issue, e)) {
        return false;
    }
    reply_header(r, "Location", arena_printf(r->arena, "/issues/%s", issue.id));
    return reply_issue(r, 201, issue.id, e);
}

bool handle_issue_list(struct request *r, struct err *e) {
    const char *wanted = query_text(r, "status");
    int status = 0;
    struct page page;
    if (!query_paging(r, &page, e)) return false;
    if (wanted && !choose(r, "status", wanted, statuses, COUNT(statuses), &status, e)) return false;
    return issues_list(r->db, owner_filter(r), wanted ? statuses[status] : NULL, &page, e) &&
           reply_page(r, &page);
}

bool handle_issue_show(struct request *r, struct err *e) {
    return reply_issue(r, 200, r->params[0], e);
}

bool handle_issue_update(struct request *r, struct err *e) {
    const char *id = r->params[0];
    const char *wanted = NULL;
    int status = 0;
    return body_needs_text(r, "status", &wanted, e) &&
           choose(r, "status", wanted, statuses, COUNT(statuses), &status, e) &&
           issue_set_status(r->db, id, owner_filter(r), statuses[status], e) &&
           reply_issue(r, 200, id, e);
}

bool handle_issue_reply(struct request *r, struct err *e) {
    const char *text = NULL;
    return body_needs_nonblank(r, "text", &text, e) &&
           clean_lines(r, "reply", DESCRIPTION_MAX_BYTES, &text, e) &&
           issue_reply(r->db, r->params[0], text, e) && reply_issue(r, 201, r->params[0], e);
}
