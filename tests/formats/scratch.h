// Helpers for tests that make their own files. Each program runs inside a folder of its own.
#ifndef OFFBENCH_TESTS_IO_SCRATCH_H
#define OFFBENCH_TESTS_IO_SCRATCH_H

#include <offbench/io.h>

#include <dirent.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// It needs the standard headers first.
#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define VALUES(...) ((const double[]){__VA_ARGS__})
#define COUNT(array) (sizeof(array) / sizeof *(array))

static char scratch_folder[] = "io-scratch-XXXXXX";

static inline int enter_scratch(void **state) {
    (void)state;
    return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

static inline int leave_scratch(void **state) {
    (void)state;
    DIR *folder = opendir(".");
    if (!folder)
        return -1;
    int failed = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            failed |= remove(entry->d_name);
    return closedir(folder) || failed || chdir("..") || rmdir(scratch_folder) ? -1 : 0;
}

static inline const char *put_bytes(const char *path, const void *content, size_t bytes) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(content, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
    return path;
}

static inline const char *put_text(const char *path, const char *text) {
    return put_bytes(path, text, strlen(text));
}

// Reads a small file, ends it with a zero, and returns its size.
static inline size_t get_bytes(const char *path, char *to, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t bytes = fread(to, 1, capacity - 1, file);
    assert_true(feof(file));
    assert_int_equal(fclose(file), 0);
    to[bytes] = '\0';
    return bytes;
}

static inline void expect_text(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("'%s' doesn't hold '%s'", text, part);
}

static inline ob_array must_read(const char *path, ob_element element) {
    ob_array array;
    if (ob_array_read(path, element, &array) != OB_OK)
        fail_msg("%s", ob_message());
    return array;
}

// Checks the file as both element types.
static inline void expect_grid(const char *path, size_t height, size_t width, const double *values) {
    const ob_array wide = must_read(path, OB_FLOAT64);
    const ob_array narrow = must_read(path, OB_FLOAT32);
    assert_int_equal(wide.rank, 2);
    assert_int_equal(wide.shape[0], height);
    assert_int_equal(wide.shape[1], width);
    for (size_t i = 0; i < height * width; i++) {
        const double got = ((const double *)wide.values)[i];
        const float rounded = ((const float *)narrow.values)[i];
        if (isnan(values[i]) ? !isnan(got) || !isnan(rounded)
                             : got != values[i] || rounded != (float)values[i])
            fail_msg("%s: value %zu is %.17g and %.9g, not %.17g", path, i, got, (double)rounded, values[i]);
    }
    free(wide.values);
    free(narrow.values);
}

static inline void expect_refusal(const char *path, const char *cause) {
    ob_array array;
    if (ob_array_read(path, OB_FLOAT32, &array) != OB_BAD_INPUT)
        fail_msg("%s isn't refused with '%s'", path, cause);
    assert_null(array.values);
    expect_text(ob_message(), path);
    expect_text(ob_message(), cause);
}

// Sends standard error to a file, until end_capture() is given the result.
static inline int begin_capture(void) {
    const int saved = dup(STDERR_FILENO);
    FILE *file = fopen("notes", "w");
    assert_true(saved >= 0 && file && dup2(fileno(file), STDERR_FILENO) >= 0 && fclose(file) == 0);
    return saved;
}

static inline const char *end_capture(int saved) {
    static char notes[4096];
    assert_true(dup2(saved, STDERR_FILENO) >= 0 && close(saved) == 0);
    get_bytes("notes", notes, sizeof notes);
    return notes;
}

// What reading a good file prints.
static inline const char *notes_from(const char *path) {
    ob_array array;
    const int saved = begin_capture();
    const ob_status status = ob_array_read(path, OB_FLOAT64, &array);
    const char *notes = end_capture(saved);
    assert_int_equal(status, OB_OK);
    free(array.values);
    return notes;
}

#endif
