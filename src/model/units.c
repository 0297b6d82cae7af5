#include "model/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define DIGITS "0123456789"

struct unit {
    int64_t factor;
    const char *names[5];
};

static bool is_named(const struct unit *unit, const char *name) {
    for (size_t i = 0; i < COUNT(unit->names); i++) {
        if (text_equal_any_case(name, unit->names[i])) return true;
    }
    return false;
}

static bool parse(const char *text, const struct unit *units, size_t count, int64_t *result) {
    char *rest = NULL;
    double number = strtod(text, &rest);
    /* strtod alone would also take signs, exponents, hexadecimal and "inf". */
    if (rest == text || rest != text + strspn(text, DIGITS ".")) return false;
    rest += strspn(rest, " \t");

    for (const struct unit *unit = units; unit < units + count; unit++) {
        if (!is_named(unit, rest) && !(number == 0 && !*rest)) continue;
        double value = number * (double)unit->factor;
        /* In "25.000" the point may be meant to mark thousands. */
        if (value > 0x1p53 || (unit->factor == 1 && strchr(text, '.'))) return false;
        *result = llround(value);
        return true;
    }
    return false;
}

bool units_may_mark_thousands(const char *text) {
    size_t whole = strspn(text, DIGITS);
    return whole >= 1 && whole <= 3 && text[0] != '0' &&
           (text[whole] == '.' || text[whole] == ',') && strspn(text + whole + 1, DIGITS) == 3;
}

bool units_parse_size(const char *text, int64_t *bytes) {
    static const struct unit units[] = {
        {1, {"", "b", "byte", "bytes"}},  {KIB, {"k", "kb", "kib"}},
        {MIB, {"m", "mb", "mib"}},        {GIB, {"g", "gb", "gib"}},
        {1024 * GIB, {"t", "tb", "tib"}},
    };
    char with_point[64];
    TEXT_COPY(with_point, text);
    char *comma = strchr(with_point, ',');
    if (strlen(text) >= sizeof with_point || (comma && units_may_mark_thousands(text)))
        return false;
    if (comma) *comma = '.';
    return parse(with_point, units, COUNT(units), bytes);
}

bool units_parse_duration(const char *text, int64_t *ms) {
    static const struct unit units[] = {
        {1, {"ms"}},
        {SECOND_MS, {"s", "sec", "second", "seconds"}},
        {MINUTE_MS, {"m", "min", "minute", "minutes"}},
        {HOUR_MS, {"h", "hour", "hours"}},
        {DAY_MS, {"d", "day", "days"}},
    };
    return parse(text, units, COUNT(units), ms);
}

bool units_parse_switch(const char *text, bool *on) {
    static const struct unit yes = {1, {"true", "yes", "on", "1"}};
    static const struct unit no = {0, {"false", "no", "off", "0"}};
    *on = is_named(&yes, text);
    return *on || is_named(&no, text);
}
