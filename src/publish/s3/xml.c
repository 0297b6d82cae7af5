#include "publish/s3/xml.h"

#include <expat.h>
#include <string.h>

#include "base/err.h"
#include "base/text.h"

struct walk {
    XML_Parser parser;
    const char *root; /* NULL once it has been seen */
    xml_visitor *visit;
    void *context;
    struct buffer text;
};

static void on_start(void *context, const char *name, UNUSED const char **attributes) {
    struct walk *walk = context;
    if (walk->root && !text_equal(name, walk->root)) {
        walk->visit = NULL; /* expat still reports the end of an empty element */
        XML_StopParser(walk->parser, XML_FALSE);
    }
    walk->root = NULL;
    walk->text.size = 0;
}

static void on_text(void *context, const char *text, int size) {
    buffer_add(&((struct walk *)context)->text, text, (size_t)size);
}

static void on_end(void *context, const char *name) {
    struct walk *walk = context;
    if (walk->visit) walk->visit(walk->context, name, walk->text.size ? walk->text.bytes : "");
    walk->text.size = 0;
}

bool xml_walk(const struct buffer *document, const char *root, xml_visitor *visit, void *context) {
    if (document->size == 0) return false;
    struct walk walk = {XML_ParserCreate(NULL), root, visit, context, {0}};
    if (!walk.parser) die("cannot make an XML parser");
    XML_SetUserData(walk.parser, &walk);
    XML_SetElementHandler(walk.parser, on_start, on_end);
    XML_SetCharacterDataHandler(walk.parser, on_text);

    /* S3 sends spaces while it joins the parts of an upload, and XML allows none at the start. */
    size_t spaces = strspn(document->bytes, " \r\n");
    bool ok = XML_Parse(walk.parser, document->bytes + spaces, (int)(document->size - spaces),
                        XML_TRUE) == XML_STATUS_OK;
    XML_ParserFree(walk.parser);
    buffer_release(&walk.text);
    return ok;
}

struct search {
    struct arena *arena;
    const char *name;
    const char *text;
};

static void keep_first(void *context, const char *name, const char *text) {
    struct search *search = context;
    if (!search->text && text_equal(name, search->name))
        search->text = arena_text(search->arena, text);
}

const char *xml_find(struct arena *a, const struct buffer *document, const char *root,
                     const char *name) {
    struct search search = {a, name, NULL};
    return xml_walk(document, root, keep_first, &search) ? search.text : NULL;
}
