#include "http/dav_xml.h"

#include <expat.h>
#include <string.h>

#include "base/text.h"

#define SEPARATOR '\n' /* between a namespace and a name */
#define NAME_MAX_BYTES 200
#define TEXT_MAX_BYTES 100

/* XML binds this namespace to the prefix "xml", and allows it no other. */
#define XML_SPACE "http://www.w3.org/XML/1998/namespace"

struct parsing {
    XML_Parser parser;
    struct arena *arena;
    struct dav_body *body;
    struct err refusal;
    int depth;
    int prop_depth; /* of the open <prop>, or 0 */
    bool is_removing;

    /* The element that is being kept: a property, or a lock's <owner>. */
    int kept_depth; /* or 0 */
    struct buffer kept;
    const char **kept_xml; /* where it goes, or NULL */
    char *text;            /* of the open property, or NULL */
};

struct name {
    const char *space;
    size_t space_size;
    const char *local;
    bool is_reserved; /* it is in XML_SPACE */
};

static struct name name_of(const char *tag) {
    const char *separator = strrchr(tag, SEPARATOR);
    return (struct name){tag, separator ? (size_t)(separator - tag) : 0,
                         separator ? separator + 1 : tag, text_after(tag, XML_SPACE "\n")};
}

/* White space is escaped too, since a parser would change it in an attribute. */
static void add_escaped(struct buffer *xml, const char *text, size_t size) {
    for (const char *at = text; at < text + size; at++) {
        if (strchr("<>&\"\t\r\n", *at)) {
            buffer_printf(xml, "&#%d;", *at);
        } else {
            buffer_add(xml, at, 1);
        }
    }
}

static void open_tag(struct buffer *xml, struct name name) {
    buffer_printf(xml, name.is_reserved ? "<xml:%s" : "<%s xmlns=\"", name.local);
    if (name.is_reserved) return;
    add_escaped(xml, name.space, name.space_size);
    buffer_add_text(xml, "\"");
}

static void add_attribute(struct buffer *xml, size_t number, struct name name, const char *value) {
    if (name.space_size == 0 || name.is_reserved) {
        buffer_printf(xml, " %s%s=\"", name.is_reserved ? "xml:" : "", name.local);
    } else {
        buffer_printf(xml, " xmlns:a%zu=\"", number);
        add_escaped(xml, name.space, name.space_size);
        buffer_printf(xml, "\" a%zu:%s=\"", number, name.local);
    }
    add_escaped(xml, value, strlen(value));
    buffer_add_text(xml, "\"");
}

static bool check_kept_size(struct parsing *p) {
    if (p->kept.size <= DAV_ELEMENT_MAX_BYTES) return true;
    XML_StopParser(p->parser, XML_FALSE);
    return fail(&p->refusal, ERR_TOO_LARGE, "A property, or a lock's owner, may have at most %s.",
                text_of_size(DAV_ELEMENT_MAX_BYTES).text);
}

static void start_property(struct parsing *p, const char *tag) {
    struct dav_body *body = p->body;
    if (body->count == DAV_PROPERTIES_MAX || strlen(tag) > NAME_MAX_BYTES) {
        err_set(&p->refusal, ERR_INVALID, "Name at most %d properties, in at most %d bytes each.",
                DAV_PROPERTIES_MAX, NAME_MAX_BYTES);
        XML_StopParser(p->parser, XML_FALSE);
        return;
    }
    struct name name = name_of(tag);
    struct dav_element *property = &body->properties[body->count++];
    property->space = arena_copy(p->arena, name.space, name.space_size);
    property->name = arena_text(p->arena, name.local);
    property->text = p->text = arena_new(p->arena, TEXT_MAX_BYTES + 1);
    p->kept_depth = p->depth;
    p->kept_xml = p->is_removing ? NULL : &property->xml;
}

static void start_structure(struct parsing *p, const char *name) {
    if (text_equal(name, "prop")) p->prop_depth = p->depth;
    if (text_equal(name, "set")) p->is_removing = false;
    if (text_equal(name, "remove")) p->is_removing = true;
    if (text_equal(name, "propname")) p->body->wants_only_names = true;
    if (text_equal(name, "shared")) p->body->wants_shared_lock = true;
    if (text_equal(name, "owner")) {
        p->kept_depth = p->depth;
        p->kept_xml = &p->body->lock_holder;
    }
}

static void on_start(void *context, const char *tag, const char **attributes) {
    struct parsing *p = context;
    p->depth++;
    if (!p->kept_depth && p->prop_depth) {
        start_property(p, tag);
    } else if (!p->kept_depth) {
        start_structure(p, text_after(tag, "DAV:\n"));
    }
    if (!p->kept_depth) return;

    open_tag(&p->kept, name_of(tag));
    for (size_t i = 0; check_kept_size(p) && attributes[i]; i += 2)
        add_attribute(&p->kept, i / 2, name_of(attributes[i]), attributes[i + 1]);
    buffer_add_text(&p->kept, ">");
}

static void on_text(void *context, const char *text, int size) {
    struct parsing *p = context;
    if (p->text) strncat(p->text, text, SMALLER((size_t)size, TEXT_MAX_BYTES - strlen(p->text)));
    if (p->kept_depth && check_kept_size(p)) add_escaped(&p->kept, text, (size_t)size);
}

static void on_end(void *context, const char *tag) {
    struct parsing *p = context;
    struct name name = name_of(tag);
    if (p->kept_depth)
        buffer_printf(&p->kept, "</%s%s>", name.is_reserved ? "xml:" : "", name.local);
    if (p->depth == p->kept_depth && check_kept_size(p)) {
        if (p->kept_xml) *p->kept_xml = arena_text(p->arena, p->kept.bytes);
        buffer_release(&p->kept);
        p->kept_depth = 0;
        p->text = NULL;
    }
    if (p->depth-- == p->prop_depth) p->prop_depth = 0;
}

/* A DOCTYPE is refused. It is the only place to declare entities, so none is ever expanded. */
static void on_doctype(void *context, UNUSED const char *name, UNUSED const char *system_id,
                       UNUSED const char *public_id, UNUSED int has_subset) {
    struct parsing *p = context;
    err_set(&p->refusal, ERR_INVALID, "Send the XML without a DOCTYPE.");
    XML_StopParser(p->parser, XML_FALSE);
}

bool dav_xml_parse(struct arena *a, const char *bytes, size_t size, struct dav_body *body,
                   struct err *e) {
    *body = (struct dav_body){.lock_holder = ""};
    if (size == 0) return true;
    struct parsing p = {XML_ParserCreateNS(NULL, SEPARATOR), a, .body = body};
    if (!p.parser) die("out of memory");
    XML_SetUserData(p.parser, &p);
    XML_SetElementHandler(p.parser, on_start, on_end);
    XML_SetCharacterDataHandler(p.parser, on_text);
    XML_SetStartDoctypeDeclHandler(p.parser, on_doctype);

    bool ok = XML_Parse(p.parser, bytes, (int)size, XML_TRUE) == XML_STATUS_OK ||
              fail(e, ERR_INVALID, "The body is not well-formed XML: %s.",
                   XML_ErrorString(XML_GetErrorCode(p.parser)));
    if (p.refusal.code != ERR_NONE) *e = p.refusal;
    XML_ParserFree(p.parser);
    buffer_release(&p.kept);
    return ok;
}

void dav_xml_add_text(struct buffer *xml, struct arena *a, const char *text) {
    char *valid = text_repair(a, text, SIZE_MAX);
    for (char *at = valid; (at = strstr(at, "\xef\xbf")); at += 3) {
        if (at[2] == '\xbe' || at[2] == '\xbf') at[2] = '\xbd'; /* XML has no U+FFFE or U+FFFF */
    }
    buffer_add_markup(xml, valid);
}

void dav_xml_add_name(struct buffer *xml, const char *space, const char *name) {
    open_tag(xml, (struct name){space, strlen(space), name, text_equal(space, XML_SPACE)});
    buffer_add_text(xml, "/>");
}
