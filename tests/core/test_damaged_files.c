// Result files with seeded damage: each is refused, or else every command's reading of it ends well. For a
// longer search, run it under the sanitizers with OFFBENCH_FUZZ_RUNS set.
#include "made_up_machine.h"

#include "answers/advice.h"
#include "answers/answer.h"
#include "answers/compare.h"
#include "answers/merge.h"
#include "cli/terminal.h"

#include <sys/mman.h>

static const char *const values[] = {"null",
                                     "0",
                                     "-1",
                                     "1e-320",
                                     "1e308",
                                     "1e29",
                                     "1e-29",
                                     "9223372036854775807",
                                     "0.5",
                                     "true",
                                     "\"\"",
                                     "\"text\"",
                                     "\"gpu\"",
                                     "\"cpu\"",
                                     "\"no-gpu\"",
                                     "\"tie\"",
                                     "\"skipped\"",
                                     "\"nan\"",
                                     "\"size\"",
                                     "\"steps\"",
                                     "[]",
                                     "{}",
                                     "[0]",
                                     "[[]]",
                                     "[1,2]",
                                     "[\"height\"]",
                                     "{\"size\":[],\"steps\":[]}"};

// Past the value that starts at `at`.
static const char *skip_value(const char *at) {
    int depth = 0;
    for (bool quoted = false; *at && (quoted || depth > 0 || !strchr(",]}", *at)); at++) {
        at += quoted && *at == '\\';
        quoted ^= *at == '"';
        depth += quoted ? 0 : strchr("[{", *at) ? 1 : strchr("]}", *at) ? -1 : 0;
    }
    return at;
}

// Replaces one value, or renames one key, which takes it away.
static void damage(char *text, size_t room) {
    char *at = strpbrk(text + (size_t)(uniform() * (double)strlen(text)), ":[");
    if (!at)
        return;
    if (*at == ':' && at[-1] == '"' && uniform() < 0.15) {
        at[-2] = '_';
        return;
    }
    const size_t count = sizeof values / sizeof *values;
    const char *value = values[(size_t)(uniform() * (double)count)], *rest = skip_value(++at);
    if (strlen(text) + strlen(value) >= room)
        return;
    memmove(at + strlen(value), rest, strlen(rest) + 1);
    for (size_t i = 0; value[i]; i++)
        at[i] = value[i];
}

static void use(ob_study *damaged, FILE *nowhere) {
    ob_conclusions conclusions = ob_conclude(damaged);
    ob_print_conclusions(damaged, &conclusions, false);
    ob_print_conclusions(damaged, &conclusions, true);
    ob_study_print(nowhere, damaged, &conclusions, true);
    ob_conclusions_free(&conclusions);
    assert_int_equal(ob_study_write_csv("/dev/null", damaged), OB_OK);
    for (int ratios = 0; ratios < 2; ratios++) {
        ob_comparison *rows = NULL;
        assert_int_equal(ob_compare(ratios ? damaged : &study, ratios ? &study : damaged, 0.1, ratios, &rows),
                         OB_OK);
        arrfree(rows);
    }
    const ob_parameter_point *point = ob_usual_point(damaged, "stencil");
    ob_advice advice;
    if (point)
        (void)ob_advise(damaged, &(ob_question){*point, OB_ROUND_TRIP, OB_PAGEABLE_MEMORY, 100}, &advice);
    ob_study whole = {0};
    assert_int_equal(ob_merge_part(&whole, damaged, "damaged"), OB_OK);
    (void)ob_finish_merge(&whole);
    (void)ob_take_gpu_from(&whole, &study);
    conclusions = ob_conclude(&whole);
    ob_study_print(nowhere, &whole, &conclusions, true);
    ob_conclusions_free(&conclusions);
    ob_study_free(&whole);
}

static void damage_is_refused_or_harmless(void **state) {
    (void)state;
    enum { ROOM = 1 << 16 };
    static char text[ROOM], whole[ROOM];
    machine.has_first_port = true;
    run("--scenario round-trip --host-memory pageable --set height=700 --set width=700 --sweep "
        "steps=1,30,900 "
        "--variant omp* --variant cuda --shard 1/1 --price cpu=1,gpu=3");
    FILE *file = fmemopen(whole, ROOM, "w"), *nowhere = fopen("/dev/null", "w");
    assert_true(file && nowhere);
    ob_study_print(file, &study, NULL, false);
    assert_int_equal(fclose(file), 0);

    const int fd = memfd_create("damaged", 0), output = dup(STDOUT_FILENO);
    assert_true(fd >= 0 && output >= 0 && fflush(stdout) == 0 && dup2(fileno(nowhere), STDOUT_FILENO) >= 0);
    const char *asked = getenv("OFFBENCH_FUZZ_RUNS");
    const long runs = asked ? strtol(asked, NULL, 10) : 500;
    long refused = 0;
    for (long i = 0; i < runs; i++) {
        memcpy(text, whole, ROOM);
        for (long changes = 0; changes <= i % 3; changes++)
            damage(text, ROOM);
        assert_true(ftruncate(fd, 0) == 0 && pwrite(fd, text, strlen(text), 0) > 0);
        ob_study damaged = {0};
        const ob_status status = ob_study_read(ob_format("/proc/self/fd/%d", fd).s, &damaged);
        assert_true(status == OB_OK || status == OB_BAD_INPUT);
        refused += status != OB_OK;
        if (status == OB_OK)
            use(&damaged, nowhere);
        ob_study_free(&damaged);
    }
    assert_true(fflush(stdout) == 0 && dup2(output, STDOUT_FILENO) >= 0 && fclose(nowhere) == 0 &&
                close(fd) == 0 && close(output) == 0);
    assert_in_range(refused, runs / 4, runs * 19 / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_teardown(damage_is_refused_or_harmless, forget)};
    machine = usual;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
