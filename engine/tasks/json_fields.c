#include "tasks/json_fields.h"

TaskCore core_from_json(const cJSON *core) {
    uint64_t number;
    if (json_integer(core, &number))
        return task_core_numbered(number);
    return cJSON_IsString(core) ? task_core_named(core->valuestring) : TASK_CORE_UNKNOWN;
}

const char *label_from_json(const cJSON *label) {
    if (cJSON_IsArray(label))
        label = label->child;
    if (cJSON_IsObject(label))
        label = json_get(label, "label");
    return label && cJSON_IsString(label) && *label->valuestring ? label->valuestring : NULL;
}
