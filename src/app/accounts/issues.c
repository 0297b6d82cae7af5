#include "app/accounts/issues.h"

#include "base/id.h"
#include "store/accounts/audit.h"
#include "store/accounts/notifications.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"
#include "store/queue/changes.h"
#include "store/queue/outbox.h"

#define OPEN_ISSUES_MAX 1000
#define REPLIES_MAX 100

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

/* The reporter keeps the newest notification of each kind, and is not told what she did herself. */
static bool tell_reporter(struct db *db, const struct issue *issue, const char *kind,
                          const char *deed, struct err *e) {
    struct arena *a = db_arena(db);
    struct user reporter;
    if (!users_find(db, issue->owner_key, &reporter, e)) return false;
    if (text_equal(db_cause(db)->actor_id, reporter.id)) return true;
    const struct notification notification = {
        .event_id = id_new(a),
        .audience = reporter.id,
        .kind = kind,
        .message = arena_printf(a, "An admin %s your report \u201c%s\u201d.", deed, issue->title),
        .issue_id = issue->id,
        .topic = arena_printf(a, "%s %s", kind, issue->id),
    };
    bool is_new = false;
    return notifications_insert(db, &notification, &is_new, e);
}

bool issue_set_status(struct db *db, const char *id, int64_t owner_key, const char *status,
                      struct err *e) {
    struct issue issue;
    bool has_changed = false;
    if (!issues_find(db, id, owner_key, &issue, e) ||
        !issues_set_status(db, id, owner_key, status, &has_changed, e)) {
        return false;
    }
    if (!has_changed) return true;
    if (!changes_note_issue(db, id, false, e)) return false;
    if (!text_equal(status, "closed")) return audit_add(db, "issue.reopen", id, NULL, e);
    return audit_add(db, "issue.close", id, NULL, e) &&
           tell_reporter(db, &issue, "issue_closed", "closed", e);
}

bool issue_reply(struct db *db, const char *id, const char *text, struct err *e) {
    struct issue issue;
    if (!issues_find(db, id, ANY_OWNER, &issue, e)) return false;
    if (issue.reply_count >= REPLIES_MAX)
        return fail(e, ERR_CONFLICT, "This issue has %d replies, which is the limit.", REPLIES_MAX);
    return issues_add_reply(db, id, text, e) && changes_note_issue(db, id, false, e) &&
           tell_reporter(db, &issue, "issue_replied", "replied to", e);
}
