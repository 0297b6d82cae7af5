#include "render/file_type.h"

#include <string.h>

#include "render/formats/tiff_tags.h"

enum { HEAD_BYTES = 1024 };

/* In a pattern, '?' stands for any byte. The first row that matches wins. */
#define PATTERN(bytes) bytes, sizeof(bytes) - 1
static const struct signature {
    const char *pattern;
    size_t size;
    struct file_type type;
} signatures[] = {
    {PATTERN("\xff\xd8\xff"), {"image/jpeg", "a JPEG picture", &jpeg_decoder}},
    {PATTERN("\x89PNG\r\n\x1a\n"), {"image/png", "a PNG picture", &png_decoder}},
    {PATTERN("RIFF????WEBP"), {"image/webp", "a WebP picture", &webp_decoder}},
    {PATTERN("GIF8?a"), {"image/gif", "a GIF picture", &gif_decoder}},
    {PATTERN("BM?????????????\0\0\0"), {"image/bmp", "a BMP picture", &bmp_decoder}},

    {PATTERN("????ftypavi"), {"image/avif", "an AVIF picture", &heif_decoder}},
    {PATTERN("????ftyphe"), {"image/heic", "a HEIC picture", &heif_decoder}},
    {PATTERN("????ftypm?f1"), {"image/heif", "a HEIF picture", &heif_decoder}},
    {PATTERN("????ftypcrx "), {"image/x-canon-cr3", "a camera RAW file (CR3)", &raw_decoder}},
    {PATTERN("????ftypqt  "), {"video/quicktime", "a QuickTime video", &video_decoder}},
    {PATTERN("\0???moov"), {"video/quicktime", "a QuickTime video", &video_decoder}},
    {PATTERN("????mdat"), {"video/quicktime", "a QuickTime video", &video_decoder}},
    {PATTERN("\0???wide"), {"video/quicktime", "a QuickTime video", &video_decoder}},
    {PATTERN("\0???free"), {"video/quicktime", "a QuickTime video", &video_decoder}},
    {PATTERN("\0???skip"), {"video/quicktime", "a QuickTime video", &video_decoder}},
    {PATTERN("\0???pnot"), {"video/quicktime", "a QuickTime video", &video_decoder}},
    {PATTERN("????ftypM4A "), {"audio/mp4", "a sound recording", NULL}},
    {PATTERN("????ftyp3g"), {"video/3gpp", "a 3GP video", &video_decoder}},
    {PATTERN("????ftyp"), {"video/mp4", "an MP4 video", &video_decoder}},
    {PATTERN("RIFF????AVI "), {"video/x-msvideo", "an AVI video", &video_decoder}},
    {PATTERN("\x1a\x45\xdf\xa3"), {"video/x-matroska", "a Matroska video", &video_decoder}},
    {PATTERN("\0\0\1\xba"), {"video/mpeg", "an MPEG video", &video_decoder}},
    {PATTERN("RIFF????CDXA"), {"video/mpeg", "a Video CD", &video_decoder}},
    {PATTERN("\x30\x26\xb2\x75\x8e\x66"),
     {"video/x-ms-asf", "a Windows Media file", &video_decoder}},
    {PATTERN("FLV\1"), {"video/x-flv", "a Flash video", &video_decoder}},
    {PATTERN("\x1f\x07\0"), {"video/dv", "a DV video", &video_decoder}},
    {PATTERN("OggS\0???????????????????????Opus"), {"audio/ogg", "a sound recording", NULL}},
    {PATTERN("OggS\0????????????????????????vorbis"), {"audio/ogg", "a sound recording", NULL}},
    {PATTERN("OggS\0"), {"video/ogg", "an Ogg video", &video_decoder}},
    {PATTERN("fLaC"), {"audio/flac", "a sound recording", NULL}},
    {PATTERN("#!AMR"), {"audio/amr", "a sound recording", NULL}},
    {PATTERN("FORM????AIF"), {"audio/aiff", "a sound recording", NULL}},
    {PATTERN("caff\0\1"), {"audio/x-caf", "a sound recording", NULL}},
    {PATTERN("\xff\xf1"), {"audio/aac", "a sound recording", NULL}},
    {PATTERN("\xff\xf9"), {"audio/aac", "a sound recording", NULL}},
    {PATTERN("\xff\xfb"), {"audio/mpeg", "a sound recording", NULL}},
    {PATTERN("\xff\xf3"), {"audio/mpeg", "a sound recording", NULL}},
    {PATTERN("RIFF????WAVE"), {"audio/wav", "a sound recording", NULL}},
    {PATTERN("OggS????????????????????????OpusHead"), {"audio/ogg", "a sound recording", NULL}},
    {PATTERN("OggS????????????????????????\1vorbis"), {"audio/ogg", "a sound recording", NULL}},
    {PATTERN("fLaC"), {"audio/flac", "a sound recording", NULL}},
    {PATTERN("#!AMR"), {"audio/amr", "a sound recording", NULL}},
    {PATTERN("FORM????AIF"), {"audio/aiff", "a sound recording", NULL}},
    {PATTERN("caff\0\1"), {"audio/x-caf", "a sound recording", NULL}},
    {PATTERN("\xff\xf1"), {"audio/aac", "a sound recording", NULL}},
    {PATTERN("\xff\xfb"), {"audio/mpeg", "a sound recording", NULL}},
    {PATTERN("\xff\xf3"), {"audio/mpeg", "a sound recording", NULL}},
    {PATTERN("ID3?\0"), {"audio/mpeg", "a sound recording", NULL}},
    {PATTERN("II*\0????CR\2"), {"image/x-canon-cr2", "a camera RAW file (CR2)", &raw_decoder}},
    {PATTERN("II\x1a\0\0\0HEAPCCDR"),
     {"image/x-canon-crw", "a camera RAW file (CRW)", &raw_decoder}},
    {PATTERN("II*\0????IIII"), {"image/x-dcraw", "a camera RAW file (IIQ)", &raw_decoder}},
    {PATTERN("IIRO"), {"image/x-olympus-orf", "a camera RAW file (ORF)", &raw_decoder}},
    {PATTERN("IIRS"), {"image/x-olympus-orf", "a camera RAW file (ORF)", &raw_decoder}},
    {PATTERN("MMOR"), {"image/x-olympus-orf", "a camera RAW file (ORF)", &raw_decoder}},
    {PATTERN("IIU\0"), {"image/x-panasonic-rw2", "a camera RAW file (RW2)", &raw_decoder}},
    {PATTERN("FUJIFILMCCD-RAW"), {"image/x-fuji-raf", "a camera RAW file (RAF)", &raw_decoder}},
    {PATTERN("\0MRM"), {"image/x-minolta-mrw", "a camera RAW file (MRW)", &raw_decoder}},
    {PATTERN("FOVb"), {"image/x-sigma-x3f", "a camera RAW file (X3F)", &raw_decoder}},
    {PATTERN("II+\0"), {"image/tiff", "a TIFF picture", &tiff_decoder}},
    {PATTERN("MM\0+"), {"image/tiff", "a TIFF picture", &tiff_decoder}},
    {PATTERN("II*\0"), {"image/tiff", "a TIFF picture", &tiff_decoder}},
    {PATTERN("MM\0*"), {"image/tiff", "a TIFF picture", &tiff_decoder}},
    {PATTERN("\xff\x0a"), {"image/jxl", "a JPEG XL picture", &jxl_decoder}},
    {PATTERN("\0\0\0\x0cJXL "), {"image/jxl", "a JPEG XL picture", &jxl_decoder}},
    {PATTERN("%PDF-"), {"application/pdf", "a PDF document", &pdf_decoder}},
    {PATTERN("8BPS"), {"image/vnd.adobe.photoshop", "a Photoshop document", &psd_decoder}},
    {PATTERN("gimp xcf "), {"image/x-xcf", "a GIMP document", NULL}},
    {PATTERN("%!PS"), {"application/postscript", "a PostScript document", NULL}},
    {PATTERN("\0\0\0\x0cjP  "), {"image/jp2", "a JPEG 2000 picture", &jpeg2000_decoder}},
    {PATTERN("\xff\x4f\xff\x51"), {"image/j2c", "a JPEG 2000 picture", &jpeg2000_decoder}},
    {PATTERN("v/1\1"), {"image/x-exr", "an OpenEXR picture", NULL}},
    {PATTERN("\0\0\1\0?\0"), {"image/vnd.microsoft.icon", "a Windows icon", NULL}},
    {PATTERN("\x1f\x8b\x08"), {"application/gzip", "a gzip archive", NULL}},
    {PATTERN("7z\xbc\xaf"), {"application/x-7z-compressed", "a 7-Zip archive", NULL}},
    {PATTERN("Rar!\x1a"), {"application/vnd.rar", "a RAR archive", NULL}},
    {PATTERN("PK\3\4"), {"application/zip", "a zip archive", NULL}},
};

static const struct file_type raw_types[] = {
    [RAW_DNG] = {"image/x-adobe-dng", "a camera RAW file (DNG)", &raw_decoder},
    [RAW_NIKON] = {"image/x-nikon-nef", "a camera RAW file (NEF)", &raw_decoder},
    [RAW_SONY] = {"image/x-sony-arw", "a camera RAW file (ARW)", &raw_decoder},
    [RAW_PENTAX] = {"image/x-pentax-pef", "a camera RAW file (PEF)", &raw_decoder},
    [RAW_OTHER] = {"image/x-dcraw", "a camera RAW file", &raw_decoder},
};

/* Many RAW formats have TIFF's signature, and differ from it only in their directories. */
static struct file_type refine_tiff(struct file_type type, struct source *source) {
    enum raw_kind kind = type.decoder == &tiff_decoder ? tiff_raw_kind(source) : RAW_NONE;
    return kind == RAW_NONE ? type : raw_types[kind];
}

static bool matches(const struct signature *signature, const char *head, size_t size) {
    if (size < signature->size) return false;
    for (size_t i = 0; i < signature->size; i++) {
        if (signature->pattern[i] != '?' && signature->pattern[i] != head[i]) return false;
    }
    return true;
}

/* WebM is Matroska with another name in its header. */
static bool is_webm(const char *head) {
    return memcmp(head, "\x1a\x45\xdf\xa3", 4) == 0 && memmem(head, 64, "webm", 4);
}

/* A transport stream has no header. Each of its packets has a "G", which AVCHD puts after 4 bytes.
 */
static bool is_transport_stream(const char *head) {
    return (head[0] == 'G' && head[188] == 'G' && head[2 * 188L] == 'G') ||
           (head[4] == 'G' && head[4 + 192] == 'G' && head[4 + 2 * 192] == 'G');
}

static bool is_text(const char *head, size_t size) {
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)head[i];
        if (byte < ' ' && (byte < '\t' || byte > '\r')) return false;
    }
    return size > 0;
}

static struct file_type type_of_text(const char *text) {
    bool is_markup = text[strspn(text, "\xef\xbb\xbf \t\r\n")] == '<'; /* after a byte order mark */
    if (is_markup && (strcasestr(text, "<!doctype html") || strcasestr(text, "<html"))) {
        return (struct file_type){"text/html", "an HTML page", NULL};
    }
    if (is_markup && strstr(text, "<svg")) {
        return (struct file_type){"image/svg+xml", "an SVG drawing", NULL};
    }
    return (struct file_type){"text/plain", "a text file", NULL};
}

/* XMP may be UTF-16. Without its zero bytes, that looks like UTF-8 as far as these names go. */
static bool is_xmp(const char *head, size_t size) {
    char text[HEAD_BYTES + 1] = {0};
    for (size_t i = 0, length = 0; i < size; i++) {
        if (head[i]) text[length++] = head[i];
    }
    bool is_markup = text[strspn(text, "\xef\xbb\xbf\xfe\xff \t\r\n")] == '<';
    return is_markup && !strstr(text, "<svg") && !strcasestr(text, "<html") &&
           (strstr(text, "<?xpacket") || strstr(text, "adobe:ns:meta/") || strstr(text, ":RDF"));
}

struct file_type file_type_of(struct source *source) {
    char head[HEAD_BYTES + 1] = {0};
    size_t size = source_copy(source, 0, head, HEAD_BYTES);
    if (is_webm(head)) return (struct file_type){"video/webm", "a WebM video", &video_decoder};
    for (size_t i = 0; i < COUNT(signatures); i++) {
        if (matches(&signatures[i], head, size)) return refine_tiff(signatures[i].type, source);
    }
    if (is_xmp(head, size))
        return (struct file_type){XMP_CONTENT_TYPE, "an XMP sidecar", &xmp_decoder};
    if (is_text(head, size)) return type_of_text(head);
    if (is_transport_stream(head))
        return (struct file_type){"video/mp2t", "an MPEG video", &video_decoder};
    return (struct file_type){"", "not a known kind of picture", NULL};
}

void file_type_prepare_decoders(void) {
    for (size_t i = 0; i < COUNT(signatures); i++) {
        const struct decoder *decoder = signatures[i].type.decoder;
        if (decoder && decoder->prepare) decoder->prepare();
    }
}
