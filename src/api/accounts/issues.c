/* Issues: members see their own, and admins all. */
#include "app/accounts/issues.h"

#include <string.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "store/accounts/audit.h"

#define TITLE_MAX_BYTES 500
#define DESCRIPTION_MAX_BYTES 20000

static const char *const statuses[] = {"open", "closed"};

static int64_t viewer_of(const struct request *r) {
    return r->caller.permissions & MAY_ADMINISTER ? ANY_OWNER : r->caller.user.key;
}

static bool reply_issue(struct request *r, int status, const char *id, struct err *e) {
    json_t *json = NULL;
    return issues_to_json(r->db, id, viewer_of(r), &json, e) && reply_data(r, status, json);
}

static bool body_needs_words(struct request *r, const char *name, const char **text,
                             struct err *e) {
    return body_needs_text(r, name, text, e) &&
           ((*text)[strspn(*text, " \t\r\n")] ||
            fail(e, ERR_INVALID, "\"%s\" must not be blank.", name));
}

bool handle_issue_create(struct request *r, struct err *e) {
    struct issue issue = {0};
    if (!body_needs_words(r, "title", &issue.title, e) ||
        !clean_line(r, "title", TITLE_MAX_BYTES, &issue.title, e) ||
        !body_needs_words(r, "description", &issue.description, e) ||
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
    return query_paging(r, &page, e) &&
           (!wanted || choose(r, "status", wanted, statuses, COUNT(statuses), &status, e)) &&
           issues_list(r->db, viewer_of(r), wanted ? statuses[status] : NULL, &page, e) &&
           reply_page(r, &page);
}

bool handle_issue_show(struct request *r, struct err *e) {
    return reply_issue(r, 200, r->params[0], e);
}

bool handle_issue_update(struct request *r, struct err *e) {
    const char *id = r->params[0];
    const char *wanted = NULL;
    int status = 0;
    bool has_changed = false;
    return body_needs_text(r, "status", &wanted, e) &&
           choose(r, "status", wanted, statuses, COUNT(statuses), &status, e) &&
           issues_set_status(r->db, id, viewer_of(r), statuses[status], &has_changed, e) &&
           (!has_changed ||
            audit_add(r->db, status ? "issue.close" : "issue.reopen", id, NULL, e)) &&
           reply_issue(r, 200, id, e);
}
