#include <offbench/status.h>

#include "host/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[2048];
static bool muted;

void ob_set_message(const char *format, ...) {
    char text[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, sizeof message);
}

const char *ob_message(void) {
    return message;
}

void ob_mute_notes(bool mute) {
    muted = mute;
}

void ob_note(const char *format, ...) {
    if (muted)
        return;
    char text[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ob_replace_controls(text, "\n\t");
    (void)fprintf(stderr, "offbench: %s\n", text);
}
