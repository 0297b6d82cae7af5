#include "http/dav_xml.h"

#include <expat.h>
#include <string.h>

#include "base/text.h"

#define SEPARATOR '\n' /* between a namespace and a name */
#define NAME_MAX_BYTES 200
#define VALUE_MAX_BYTES 100

struct parsing {
    XML_Parser parser;
    struct arena *arena;
    struct dav_properties *properties;
    int depth;
    int prop_depth; /* of the open <prop>, or 0 */
    char *value;    /* of the open property, or NULL */
    struct err refusal;
};

static void on_start(void *context, const char *tag, UNUSED const char **attributes) {
    struct parsing *p = context;
    p->depth++;
    if (!p->prop_depth && text_equal(tag, "DAV:\nprop")) p->prop_depth = p->depth;
    if (!p->prop_depth || p->depth != p->prop_depth + 1) return;
    if (p->properties->count == DAV_PROPERTIES_MAX || strlen(tag) > NAME_MAX_BYTES) {
        err_set(&p->refusal, ERR_INVALID, "Name at most %d properties, in at most %d bytes each.",
                DAV_PROPERTIES_MAX, NAME_MAX_BYTES);
        XML_StopParser(p->parser, XML_FALSE);
        return;
    }
    const char *separator = strrchr(tag, SEPARATOR);
    p->value = arena_new(p->arena, VALUE_MAX_BYTES + 1);
    p->properties->items[p->properties->count++] = (struct dav_property){
        .space = arena_copy(p->arena, tag, separator ? (size_t)(separator - tag) : 0),
        .name = arena_text(p->arena, separator ? separator + 1 : tag),
        .value = p->value,
    };
}

static void on_text(void *context, const char *text, int size) {
    struct parsing *p = context;
    if (p->value)
        strncat(p->value, text, SMALLER((size_t)size, VALUE_MAX_BYTES - strlen(p->value)));
}

static void on_end(void *context, UNUSED const char *tag) {
    struct parsing *p = context;
    if (p->depth-- == p->prop_depth) p->prop_depth = 0;
    p->value = NULL;
}

/* A DOCTYPE is refused. It is the only place to declare entities, so none is ever expanded. */
static void on_doctype(void *context, UNUSED const char *name, UNUSED const char *system_id,
                       UNUSED const char *public_id, UNUSED int has_subset) {
    struct parsing *p = context;
    err_set(&p->refusal, ERR_INVALID, "Send the XML without a DOCTYPE.");
    XML_StopParser(p->parser, XML_FALSE);
}

bool dav_xml_parse(struct arena *a, const char *body, size_t size,
                   struct dav_properties *properties, struct err *e) {
    properties->count = 0;
    if (size == 0) return true;
    struct parsing p = {XML_ParserCreateNS(NULL, SEPARATOR), a, .properties = properties};
    if (!p.parser) die("out of memory");
    XML_SetUserData(p.parser, &p);
    XML_SetElementHandler(p.parser, on_start, on_end);
    XML_SetCharacterDataHandler(p.parser, on_text);
    XML_SetStartDoctypeDeclHandler(p.parser, on_doctype);

    bool ok = XML_Parse(p.parser, body, (int)size, XML_TRUE) == XML_STATUS_OK ||
              fail(e, ERR_INVALID, "The body is not well-formed XML: %s.",
                   XML_ErrorString(XML_GetErrorCode(p.parser)));
    if (p.refusal.code != ERR_NONE) *e = p.refusal;
    XML_ParserFree(p.parser);
    return ok;
}

void dav_xml_add_text(struct buffer *xml, struct arena *a, const char *text) {
    char *valid = text_repair(a, text, SIZE_MAX);
    for (char *at = valid; (at = strstr(at, "\xef\xbf")); at += 3) {
        if (at[2] == '\xbe' || at[2] == '\xbf') at[2] = '\xbd'; /* XML has no U+FFFE or U+FFFF */
    }
    buffer_add_markup(xml, valid);
}
