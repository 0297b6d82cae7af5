#include "app/accounts/issues.h"

#include "base/id.h"
#include "store/accounts/audit.h"
#include "store/photos/photos.h"
#include "store/queue/changes.h"
#include "store/queue/outbox.h"

#define OPEN_ISSUES_MAX 1000

bool issue_report(struct db *db, const struct user *reporter, struct issue *issue, struct err *e) {
    struct photo_view photo;
    int64_t open_issues = 0;
    if (issue->photo_id && !photos_find(db, issue->photo_id, reporter->key, &photo, e))
        return false;
    if (!issues_count_open(db, reporter->key, &open_issues, e)) return false;
    if (open_issues >= OPEN_ISSUES_MAX) {
        return fail(e, ERR_CONFLICT,
                    "You have %d open issues, which is the limit. Close some first.",
                    OPEN_ISSUES_MAX);
    }

    issue->id = id_new(db_arena(db));
    issue->owner_key = reporter->key;
    const struct cause *cause = db_cause(db);
    const struct version about = {.photo = {.owner_key = reporter->key, .owner_id = reporter->id}};
    /* clang-format off */
    return issues_insert(db, issue, e) && changes_note_issue(db, issue->id, true, e) &&
           outbox_append(db, EVENT_ISSUE_CREATED, &about, json_pack("{ss ss ss ss? ss ss}",
               "issueId", issue->id,
               "title", issue->title,
               "reporter", reporter->name,
               "photoId", issue->photo_id,
               "actorType", cause->actor_type,
               "actorId", cause->actor_id), e);
    /* clang-format on */
}

bool issue_set_status(struct db *db, const char *id, int64_t owner_key, const char *status,
                      struct err *e) {
    bool has_changed = false;
    if (!issues_set_status(db, id, owner_key, status, &has_changed, e)) return false;
    const char *action = text_equal(status, "closed") ? "issue.close" : "issue.reopen";
    return !has_changed ||
           (audit_add(db, action, id, NULL, e) && changes_note_issue(db, id, false, e));
}
