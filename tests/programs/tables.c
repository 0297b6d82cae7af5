/* Prints the server's route table and the names of its enums as JSON, for tests/support/routes.js.
 */
#include <stdio.h>

#include "api/core/problem.h"
#include "base/release.h"
#include "model/event.h"
#include "model/failure.h"
#include "model/status.h"

#define NAMED(access) \
    { access, #access }
#define NAMES(table) names_json(table, COUNT(table))

static const char *access_name(unsigned access) {
    static const struct {
        unsigned access;
        const char *name;
    } levels[] = {
        NAMED(ANYONE),
        NAMED(MAY_UPLOAD),
        NAMED(MAY_SEE_STATUS),
        NAMED(MAY_READ),
        NAMED(MAY_EDIT),
        NAMED(MAY_SEE_METRICS),
        NAMED(MAY_ADMINISTER),
        NAMED(MAY_MANAGE_OWN_TOKENS),
        NAMED(MAY_MANAGE_ALL_TOKENS),
        NAMED(MAY_HANDLE_FILES),
        NAMED(MAY_OPEN_LINK),
        NAMED(MAY_VISIT_LINK),
        NAMED(MAY_BE_GUEST),
    };
    for (size_t i = 0; i < COUNT(levels); i++) {
        if (levels[i].access == access) return levels[i].name;
    }
    die("access level %u has no name here", access);
}

static json_t *names_json(const char *const *names, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (names[i]) json_array_append_new(list, json_string(names[i]));
    }
    return list;
}

/* clang-format off */
static json_t *routes_json(void) {
    json_t *list = json_array();
    for (const struct route *route = routes; route->method; route++) {
        json_array_append_new(list, json_pack("{ss ss ss sb sb sb sb sb sb}",
            "method", route->method,
            "path", route->path,
            "access", access_name(route->access),
            "takesJson", route->body == BODY_JSON,
            "creates", route->creates,
            "isForAdmins", route_is_for_admins(route),
            "hasLinkToken", route->has_link_token,
            "takesBasicAuth", route->takes_basic_auth,
            "allowsMethodOverride", route->allows_method_override));
    }
    return list;
}

int main(void) {
    const char *error_codes[ERR_CODE_COUNT];
    for (enum err_code code = 0; code < ERR_CODE_COUNT; code++)
        error_codes[code] = problem_code_name(code);

    json_t *tables = json_pack("{ss so s{so so so so so so}}",
        "version", SLEETGARDEN_VERSION,
        "routes", routes_json(),
        "names",
            "Status", NAMES(status_names),
            "Reason", NAMES(reason_names),
            "FailureClass", NAMES(failure_class_names),
            "Scope", NAMES(scope_names),
            "EventType", NAMES(event_type_names),
            "ErrorCode", NAMES(error_codes));
    int result = json_dumpf(tables, stdout, 0);
    json_decref(tables);
    return result != 0;
}
/* clang-format on */
