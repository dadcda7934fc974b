// Names, files that can't be read, and replacing files.
#include "scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static ob_status write_text(FILE *file, const void *text) {
    (void)fputs(text, file); // unchecked, as ob_file_replace must notice by itself
    return OB_OK;
}

static ob_status write_and_fail(FILE *file, const void *text) {
    assert_true(fputs(text, file) >= 0);
    return ob_fail(OB_WRONG, "changed my mind");
}

static void expect_content(const char *path, const char *text) {
    char content[64];
    get_bytes(path, content, sizeof content);
    assert_string_equal(content, text);
    DIR *folder = opendir(".");
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        assert_false(ob_has_extension(entry->d_name, ".tmp"));
    assert_int_equal(closedir(folder), 0);
}

static mode_t mode_of(const char *path) {
    struct stat about;
    assert_int_equal(lstat(path, &about), 0);
    return about.st_mode;
}

TEST(extensions_match_in_any_case) {
    assert_true(ob_has_extension("a/b.NpY", ".npy"));
    assert_false(ob_has_extension("a.npy.gz", ".npy"));
    assert_false(ob_has_extension("py", ".npy"));
}

TEST(unreadable_inputs_are_explained) {
    assert_int_equal(mkdir("folder.npy", 0700), 0);
    assert_int_equal(mkfifo("pipe.csv", 0600), 0);
    expect_refusal("folder.npy", "is a folder");
    expect_refusal("pipe.csv", "is a pipe");
    expect_refusal("absent.csv", "No such file");
    expect_refusal(put_text("empty.npy", ""), "is empty");
}

TEST(bad_outputs_are_refused_early) {
    assert_int_equal(ob_array_can_write("new.NPY"), OB_OK);
    assert_int_equal(ob_array_can_write("new.csv"), OB_BAD_INPUT);
    expect_text(ob_message(), ".npy or .png");
    assert_int_equal(ob_array_can_write("absent/new.npy"), OB_BAD_INPUT);
    expect_text(ob_message(), "folder: No such file");
    assert_int_equal(ob_file_replace(".", write_text, ""), OB_BAD_INPUT);
}

TEST(permissions_follow_the_umask_or_the_old_file) {
    const mode_t old = umask(027);
    assert_int_equal(ob_file_replace("mode", write_text, "one"), OB_OK);
    assert_int_equal(mode_of("mode") & 0777, 0640);
    assert_int_equal(chmod("mode", 0664), 0);
    assert_int_equal(ob_file_replace("mode", write_text, "two"), OB_OK);
    umask(old);
    assert_int_equal(mode_of("mode") & 0777, 0664);
    expect_content("mode", "two");
}

TEST(a_failed_writer_changes_nothing) {
    assert_int_equal(ob_file_replace(put_text("kept", "old"), write_and_fail, "new"), OB_WRONG);
    assert_string_equal(ob_message(), "changed my mind");
    expect_content("kept", "old");
}

TEST(a_write_error_changes_nothing) {
    put_text("kept", "old");
    struct rlimit old;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &old), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, old.rlim_max}), 0);
    const ob_status status = ob_file_replace("kept", write_text, "more than four bytes");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &old), 0);
    assert_int_equal(status, OB_FAILED);
    expect_text(ob_message(), "kept: can't write: File too large");
    expect_content("kept", "old");
}

TEST(links_are_followed) {
    assert_int_equal(symlink("target", "inner"), 0);
    assert_int_equal(symlink("inner", "outer"), 0);
    assert_int_equal(ob_file_replace("./outer", write_text, "made"), OB_OK);
    expect_content("target", "made");
    assert_int_equal(ob_file_replace("outer", write_text, "replaced"), OB_OK);
    expect_content("target", "replaced");
    assert_true(S_ISLNK(mode_of("outer")) && S_ISLNK(mode_of("inner")));
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_int_equal(ob_file_replace("loop", write_text, ""), OB_BAD_INPUT);
}

TEST(a_pipe_is_written_directly) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(reader >= 0);
    assert_int_equal(ob_file_replace("pipe", write_text, "through"), OB_OK);
    char text[16] = {0};
    assert_int_equal(read(reader, text, sizeof text - 1), 7);
    assert_string_equal(text, "through");
    assert_int_equal(close(reader), 0);
    assert_true(S_ISFIFO(mode_of("pipe")));
}

TEST(a_redirected_stream_keeps_its_other_output) {
    const int saved = begin_capture();
    ob_note("before");
    const ob_status status = ob_file_replace("notes", write_text, "content\n");
    ob_note("after");
    assert_string_equal(end_capture(saved), "offbench: before\ncontent\noffbench: after\n");
    assert_int_equal(status, OB_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extensions_match_in_any_case),
        cmocka_unit_test(unreadable_inputs_are_explained),
        cmocka_unit_test(bad_outputs_are_refused_early),
        cmocka_unit_test(permissions_follow_the_umask_or_the_old_file),
        cmocka_unit_test(a_failed_writer_changes_nothing),
        cmocka_unit_test(a_write_error_changes_nothing),
        cmocka_unit_test(links_are_followed),
        cmocka_unit_test(a_pipe_is_written_directly),
        cmocka_unit_test(a_redirected_stream_keeps_its_other_output),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
