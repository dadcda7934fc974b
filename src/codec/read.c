// Reading a result file.
#include "codec/result_file.h"

#include "codec/layouts.h"

#include <errno.h>
#include <sys/stat.h>
#ifdef OB_HAVE_ZLIB
#include <zlib.h>
#endif

typedef struct peer {
    const char *workload, *race, *name, *status, *reason, *form;
    bool own;
    double median_s;
} peer;

static const ob_field peer_fields[] = {
    {"workload", OB_TEXT_FIELD, offsetof(peer, workload), OB_REQUIRED},
    {"race", OB_TEXT_FIELD, offsetof(peer, race), OB_REQUIRED},
    {"name", OB_TEXT_FIELD, offsetof(peer, name), OB_REQUIRED},
    {"status", OB_TEXT_FIELD, offsetof(peer, status), OB_REQUIRED},
    {"reason", OB_TEXT_FIELD, offsetof(peer, reason)},
    {"form", OB_TEXT_FIELD, offsetof(peer, form)},
    {"own", OB_BOOL_FIELD, offsetof(peer, own)},
    {"median_s", OB_FIGURE_FIELD, offsetof(peer, median_s)},
};
static const ob_layout peer_layout = OB_LAYOUT(peer, peer_fields);

static const ob_field pictures_fields[] = {
    {"pictures", OB_OBJECT_FIELD, offsetof(ob_study, drawings), OB_BY_NAME, .layout = &ob_drawing_layout},
};
static const ob_layout pictures_layout = OB_LAYOUT(ob_study, pictures_fields);

// zlib reads a file that isn't compressed as it is.
#ifdef OB_HAVE_ZLIB
typedef gzFile source;
#define open_source(path) gzopen(path, "rbe")
#define read_source(file, to, bytes) ((size_t)gzread(file, to, (unsigned)(bytes)))
#define close_source gzclose
#else
typedef FILE *source;
#define open_source(path) fopen(path, "rbe")
#define read_source(file, to, bytes) fread(to, 1, bytes, file)
#define close_source fclose
#endif

static size_t read_more(void *to, size_t bytes, void *file) {
    return read_source(file, to, bytes);
}

// Opening anything but a regular file could block.
bool ob_start_mentions(const char *path, const char *text) {
    char start[4096] = "";
    struct stat about;
    source file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? open_source(path) : NULL;
    if (!file)
        return false;
    (void)read_more(start, sizeof start - 1, file); // what it doesn't read stays zero
    (void)close_source(file);                       // only read from
    return strstr(start, text) != NULL;
}

// A tool that sorts the keys puts "benchmarks" first.
bool ob_looks_like_results(const char *path) {
    return ob_start_mentions(path, "\"schema_version\"") || ob_start_mentions(path, "\"benchmarks\"");
}

static ob_status check_shape(const char *path, const json_t *file) {
    const json_t *version = json_object_get(file, "schema_version");
    if (!json_is_integer(version))
        return ob_fail(OB_BAD_INPUT, "%s isn't an offbench result file: it has no schema_version", path);
    if (json_integer_value(version) != OB_SCHEMA_VERSION)
        return ob_fail(OB_BAD_INPUT, "%s has schema version %lld, and this offbench reads version %d", path,
                       (long long)json_integer_value(version), OB_SCHEMA_VERSION);
    static const char *const arrays[] = {"benchmarks", "cases", "verdicts", "ratios"};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        if (!json_is_array(json_object_get(file, arrays[i])))
            return ob_fail(OB_BAD_INPUT, "%s has no list of %s", path, arrays[i]);
    return json_is_object(json_object_get(file, "context"))
               ? OB_OK
               : ob_fail(OB_BAD_INPUT, "%s has no context", path);
}

static ob_status decode_cases(const json_t *file, ob_study *study) {
    json_auto_t *rows = json_object(); // an array for each name, and null once a case has taken it
    json_t *each = NULL;
    size_t i = 0;
    json_array_foreach(json_object_get(file, "benchmarks"), i, each) {
        const char *name = json_string_value(json_object_get(each, "name"));
        if (!name)
            return ob_fail(OB_BAD_INPUT, "benchmarks[%zu].name is missing", i);
        if (!json_object_get(rows, name))
            json_object_set_new(rows, name, json_array());
        json_array_append(json_object_get(rows, name), each);
    }
    json_array_foreach(json_object_get(file, "cases"), i, each) {
        const char *name = json_string_value(json_object_get(each, "name"));
        const json_t *own = json_object_get(rows, name);
        if (json_is_null(own))
            return ob_fail(OB_BAD_INPUT, "cases[%zu] has the name of an earlier case", i);
        if (ob_decode_case(each, own, study) != OB_OK)
            return ob_fail(OB_BAD_INPUT, "cases[%zu]%s", i, ob_message());
        json_object_set_new(rows, name, json_null());
    }
    return OB_OK;
}

static ob_status decode_peer(const json_t *object, ob_study *study) {
    peer p = {0};
    OB_TRY(ob_decode(object, &peer_layout, &p));
    if (ob_same(p.status, "ok") && p.median_s <= 0)
        return ob_fail(OB_BAD_INPUT, " is ok, but has no time");
    arrput(study->peers, ob_json_stored(object));
    return OB_OK;
}

static ob_status decode_list(const json_t *file, const char *key,
                             ob_status (*decode)(const json_t *, ob_study *), ob_study *study) {
    const json_t *list = json_object_get(file, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (decode(json_array_get(list, i), study) != OB_OK)
            return ob_fail(OB_BAD_INPUT, "%s[%zu]%s", key, i, ob_message());
    return OB_OK;
}

static ob_status decode_pictures(const json_t *file, ob_study *study) {
    if (ob_decode(file, &pictures_layout, study) != OB_OK)
        return ob_fail(OB_BAD_INPUT, "%s", ob_message() + strlen("."));
    OB_EACH(drawing, study->drawings) {
        OB_EACH(row, drawing->rows) {
            const size_t digits = strspn(*row, "0123456789abcdef");
            if ((*row)[digits] || digits % 2 || digits != strlen(drawing->rows[0]))
                return ob_fail(OB_BAD_INPUT, "pictures.%s.rows should be equally long, in hexadecimal",
                               drawing->workload);
        }
    }
    return OB_OK;
}

// The break-evens aren't read, since they follow from the rest.
static ob_status decode_study(const json_t *file, ob_study *study) {
    if (ob_decode_context(json_object_get(file, "context"), &study->context) != OB_OK)
        return ob_fail(OB_BAD_INPUT, "context%s", ob_message());
    OB_TRY(decode_cases(file, study));
    OB_TRY(decode_list(file, "verdicts", ob_decode_verdict, study));
    OB_TRY(decode_list(file, "ratios", ob_decode_ratio, study));
    OB_TRY(decode_list(file, "peers", decode_peer, study));
    return decode_pictures(file, study);
}

ob_status ob_study_read(const char *path, ob_study *study) {
    ob_json_start();
    source stream = open_source(path);
    if (!stream)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    json_error_t error;
    json_auto_t *file = json_load_callback(read_more, stream, 0, &error);
    (void)close_source(stream); // only read from
    if (!file)
        return ob_fail(OB_BAD_INPUT,
                       "%s isn't a result file (whole JSON, in UTF-8 without a byte-order mark): line %d: %s",
                       path, error.line, error.text);
    OB_TRY(check_shape(path, file));
    return decode_study(file, study) == OB_OK
               ? OB_OK
               : ob_fail(OB_BAD_INPUT, "%s is damaged: %s", path, ob_message());
}
