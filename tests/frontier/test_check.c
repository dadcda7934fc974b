// The certificate accepts Dijkstra's keys and nothing else.
#include "formats/scratch.h"
#include "problem.h"

extern const ob_workload frontier_workload;

typedef struct solved {
    frontier_problem p;
    void *buffers[OB_MAX_BUFFERS];
    uint64_t *keys;
    uint16_t *labels;
} solved;

static void generate(solved *s) {
    ob_plan plan = {0};
    s->p.stride = 10;
    assert_int_equal(frontier_workload.plan(&s->p, &plan), OB_OK);
    for (int i = 0; i <= FRONTIER_LABELS; i++) {
        s->buffers[i] = malloc(plan.buffers[i].bytes);
        assert_non_null(s->buffers[i]);
    }
    s->keys = s->buffers[FRONTIER_KEYS];
    s->labels = s->buffers[FRONTIER_LABELS];
    assert_int_equal(frontier_workload.fill(&s->p, 7, s->buffers), OB_OK);
}

static void release(solved *s) {
    for (int i = 0; i <= FRONTIER_LABELS; i++)
        free(s->buffers[i]);
}

static void set_key(solved *s, int64_t voxel, uint64_t key) {
    s->keys[voxel] = key;
    s->labels[voxel] = (uint16_t)key;
}

static ob_status certify(const solved *s) {
    double error = 0;
    return frontier_certify(&s->p, &(ob_answer){s->buffers, s->buffers}, &error);
}

TEST(every_change_to_one_voxel_fails) {
    const int neighbours[] = {6, 18, 26};
    for (size_t i = 0; i < COUNT(neighbours); i++) {
        solved s = {.p = {{7, 5, 4}, .neighbours = neighbours[i], .spacing_text = "1,1.5,4", .walls = 0.4}};
        generate(&s);
        assert_int_equal(frontier_reference(&s.p, s.buffers, 1, s.keys), OB_OK);
        for (int64_t voxel = 0; voxel < frontier_voxels(&s.p.f); voxel++)
            set_key(&s, voxel, s.keys[voxel]);
        for (int64_t voxel = 0; voxel < frontier_voxels(&s.p.f); voxel++) {
            assert_int_equal(certify(&s), OB_OK);
            const uint64_t right = s.keys[voxel];
            const uint64_t wrong[] = {right + 1,
                                      right - 1,
                                      right + 65536,
                                      right - 65536,
                                      0,
                                      UINT64_MAX,
                                      right == FRONTIER_FAR ? 1 : FRONTIER_FAR};
            for (size_t k = 0; k < COUNT(wrong); k++) {
                set_key(&s, voxel, wrong[k]);
                assert_int_equal(certify(&s), OB_WRONG);
            }
            set_key(&s, voxel, right);
            s.labels[voxel] ^= 1;
            assert_int_equal(certify(&s), OB_WRONG);
            s.labels[voxel] ^= 1;
        }
        release(&s);
    }
}

// A flat line has seeds 1 and 2 at a fifth and seven tenths of its length, and 10 for each step from them.
TEST(a_volume_too_large_for_the_reference_is_certified) {
    const int64_t length = FRONTIER_REFERENCE_VOXELS + 1;
    solved s = {.p = {{length, 1, 1}, .neighbours = 18, .spacing_text = "auto", .scene = FRONTIER_FLAT}};
    generate(&s);
    for (int64_t x = 0; x < length; x++)
        set_key(
            &s, x,
            (uint64_t)ob_min(llabs(x - length / 5) * 655360 + 1, llabs(x - length * 7 / 10) * 655360 + 2));
    const ob_answer answer = {s.buffers, s.buffers};
    double error = -1;
    assert_int_equal(frontier_check(&s.p, &answer, &error), OB_OK);
    assert_true(error == 0);
    s.keys[length - 1] += 3 << 16;
    assert_int_equal(frontier_check(&s.p, &answer, &error), OB_WRONG);
    assert_true(error == 3);
    expect_text(ob_message(), "1 of 2097153 voxels are wrong; the first, [0][0][2097152]");
    release(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_change_to_one_voxel_fails),
        cmocka_unit_test(a_volume_too_large_for_the_reference_is_certified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
