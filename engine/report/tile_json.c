#include "report/tile_json.h"

void quirks_to_json(uint32_t quirks, Json list) {
    for (Quirk quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        if (quirks >> quirk & 1) {
            Json entry = json_add_object(list, NULL);
            json_add_string(entry, "name", quirk_name(quirk));
            json_add_string(entry, "message", quirk_text(list.arena, quirk));
        }
    }
}
