/* WebDAV's XML bodies and its If header. */
/* Runs on: sanitizers. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "http/dav_if.h"
#include "http/dav_xml.h"

/* What is kept of a property must read back the same, since it is sent to clients as it is. */
static void check_kept(struct arena *a, const struct dav_element *property) {
    struct dav_body again;
    struct err e;
    const char *xml = arena_printf(a, "<D:prop xmlns:D=\"DAV:\">%s</D:prop>", property->xml);
    REQUIRE(strlen(property->xml) <= DAV_ELEMENT_MAX_BYTES);
    REQUIRE(dav_xml_parse(a, xml, strlen(xml), &again, &e) && again.count == 1);
    REQUIRE(text_equal(again.properties[0].xml, property->xml));
    REQUIRE(text_equal(again.properties[0].space, property->space));
    REQUIRE(text_equal(again.properties[0].name, property->name));
}

static void check_xml(struct arena *a, const uint8_t *bytes, size_t size) {
    struct dav_body body;
    struct err e;
    if (!dav_xml_parse(a, (const char *)bytes, size, &body, &e)) return;
    for (size_t i = 0; i < body.count; i++) {
        if (body.properties[i].xml) check_kept(a, &body.properties[i]);
    }
    struct dav_body again;
    REQUIRE(dav_xml_parse(a, body.lock_holder, strlen(body.lock_holder), &again, &e));
    REQUIRE(text_equal(again.lock_holder, body.lock_holder));
}

static void check_if(struct arena *a, const char *text) {
    struct dav_if header;
    struct err e;
    if (!dav_if_parse(a, text, &header, &e)) return;
    REQUIRE(header.count > 0 ? header.conditions[header.count - 1].ends_list
                             : !text[strspn(text, " \t")]);
    for (const struct dav_if_condition *c = header.conditions; c < header.conditions + header.count;
         c++) {
        REQUIRE(strstr(text, arena_printf(a, c->is_etag ? "\"%s\"" : "<%s>", c->value)));
        REQUIRE(!c->url || strstr(text, arena_printf(a, "<%s>", c->url)));
    }
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    check_xml(&arena, bytes, size);
    check_if(&arena, arena_copy(&arena, bytes, size));
    arena_release(&arena);
}

static void add_seeds(void) {
    SEED(
        "<u xmlns='DAV:'><set><prop><a xmlns='x&amp;y' xmlns:n='z' n:b='&#9;' c='\"' xml:lang='sv'>"
        "&lt;&#13;<n:d><e xmlns=''/></n:d><![CDATA[]]]]>&gt;</a><xml:f><g/></xml:f></prop></set>"
        "<remove><prop><h/></prop></remove></u>");
    SEED("<lockinfo "
         "xmlns='DAV:'><lockscope><shared/></lockscope><owner><href>é</href></owner></lockinfo>");
    SEED("<propfind xmlns='DAV:'><propname/></propfind>");
    SEED("(<urn:lock:1> [\"etag\"]) (Not <DAV:no-lock>)");
    SEED("</dav/a> ([W/\"a]\"]) <http://h/dav/b> (not [\"\"] <t>)");
}

const struct target target = {add_seeds, check, .rounds = 10000};
