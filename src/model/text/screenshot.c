#include "model/text/screenshot.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

/* clang-format off */
/* Parts of the names that systems and tools give screenshots, in lower case. */
static const char *const name_parts[] = {
    "screenshot", "screen shot", "screen_shot", "screen-shot", "screencap", "screen capture",
    "cleanshot", "snipaste", "bildschirmfoto", "capture d'écran", "capture d’écran",
    "captura de pantalla", "captura de tela", "captura de ecrã", "schermata", "istantanea schermo",
    "schermafbeelding", "skärmavbild", "skärmbild", "skjermbilde", "skærmbillede", "näyttökuva",
    "zrzut ekranu", "snímek obrazovky", "képernyőfotó", "képernyőkép", "ekran resmi",
    "ekran görüntüsü", "снимок экрана", "скриншот", "знімок екрана", "στιγμιότυπο", "צילום מסך",
    "لقطة شاشة", "スクリーンショット", "截屏", "截图", "截圖", "스크린샷",
};

/* In pixels, with the longer side first. Sizes that are as usual for pictures, such as 1024 x 768,
 * are left out. */
static const struct dimensions screens[] = {
    /* iPhones */
    {1136, 640}, {1334, 750}, {1792, 828}, {2208, 1242}, {2436, 1125}, {2532, 1170}, {2556, 1179},
    {2622, 1206}, {2688, 1242}, {2736, 1260}, {2778, 1284}, {2796, 1290}, {2868, 1320},
    /* Other phones */
    {1600, 720}, {2160, 1080}, {2220, 1080}, {2280, 1080}, {2340, 1080}, {2400, 1080}, {2412, 1080},
    {2424, 1080}, {2520, 1080}, {2856, 1280}, {2960, 1440}, {2992, 1344}, {3040, 1440},
    {3088, 1440}, {3120, 1440}, {3200, 1440},
    /* iPads */
    {2160, 1620}, {2224, 1668}, {2266, 1488}, {2360, 1640}, {2388, 1668}, {2420, 1668},
    {2732, 2048}, {2752, 2064},
    /* Computers */
    {1280, 800}, {1366, 768}, {1440, 900}, {1600, 900}, {1680, 1050}, {1920, 1080}, {1920, 1200},
    {2256, 1504}, {2560, 1080}, {2560, 1440}, {2560, 1600}, {2880, 1800}, {2880, 1920},
    {2940, 1912}, {3024, 1964}, {3440, 1440}, {3456, 2234}, {3840, 2160}, {5120, 2880},
};
/* clang-format on */

static bool has_screenshot_name(const char *filename) {
    char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)filename);
    bool has = false;
    for (size_t i = 0; folded && !has && i < COUNT(name_parts); i++)
        has = strstr(folded, name_parts[i]) != NULL;
    free(folded);
    return has;
}

static bool has_screen_size(struct dimensions size) {
    for (size_t i = 0; i < COUNT(screens); i++) {
        if (screens[i].width == LARGER(size.width, size.height) &&
            screens[i].height == SMALLER(size.width, size.height))
            return true;
    }
    return false;
}

bool picture_is_screenshot(const struct picture *picture, const struct description *description,
                           const char *filename) {
    if (*description->camera || !text_after(picture->content_type, "image/")) return false;
    return description->is_screenshot || has_screenshot_name(filename) ||
           (text_equal(picture->content_type, "image/png") && has_screen_size(picture->upright));
}
