// Public NIfTI and NRRD files, against sums computed apart from this project.
#include "formats/scratch.h"

#include <offbench/volume.h>

static ob_volume must_read_volume(const char *path, int64_t frame) {
    ob_volume volume;
    if (ob_volume_read(path, frame, &volume) != OB_OK)
        fail_msg("%s", ob_message());
    return volume;
}

static size_t count_of(const ob_volume *volume) {
    return volume->size[0] * volume->size[1] * volume->size[2];
}

TEST(each_file_has_its_sum) {
    const struct {
        const char *path;
        double sum, within;
        int frames, nans;
    } files[] = {
        {"anatomical.nii", 284166082, 0, 1},      {"functional.nii", 77913290.36, 0.005, 20},
        {"example_nifti2.nii.gz", 6926802, 0, 2}, {"resampled_anat_moved.nii", 7749957.1, 0.05, 1, 153},
        {"standard.nii.gz", 7650, 0, 1},          {"big.nii.gz", 11648.372, 0.0005, 1},
        {"little.nii.gz", 11648.372, 0.0005, 1},  {"minimal.hdr", 1290240, 0, 1},
        {"minimal.img", 1290240, 0, 1},           {"test2d_ascii.nrrd", 27 * 14, 0, 1},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        double sum = 0;
        int nans = 0;
        for (int frame = 0; frame < files[i].frames; frame++) {
            const ob_volume volume =
                must_read_volume(files[i].path, files[i].frames > 1 ? frame : OB_NO_FRAME);
            assert_int_equal(volume.frames, files[i].frames);
            for (size_t k = 0; k < count_of(&volume); k++) {
                nans += isnan(volume.values[k]) != 0;
                sum += isnan(volume.values[k]) ? 0 : volume.values[k];
            }
            free(volume.values);
        }
        if (!(fabs(sum - files[i].sum) <= files[i].within))
            fail_msg("%s sums to %.4f, not %.4f", files[i].path, sum, files[i].sum);
        assert_int_equal(nans, files[i].nans);
    }
}

static void expect_same(const char *first, const char *second, size_t count) {
    const ob_volume a = must_read_volume(first, OB_NO_FRAME), b = must_read_volume(second, OB_NO_FRAME);
    assert_int_equal(count_of(&a), count);
    assert_memory_equal(a.size, b.size, sizeof a.size);
    assert_memory_equal(a.values, b.values, count * sizeof(double));
    free(a.values);
    free(b.values);
}

TEST(encodings_and_byte_orders_agree) {
    expect_same("BallBinary30x30x30.nrrd", "BallBinary30x30x30_gz.nrrd", 27000);
    expect_same("BallBinary30x30x30.nrrd", "BallBinary30x30x30.nhdr", 27000);
    expect_same("big.nii.gz", "little.nii.gz", 86016);
}

TEST(spacing_is_the_files) {
    const ob_volume nifti = must_read_volume("standard.nii.gz", OB_NO_FRAME);
    const ob_volume nrrd = must_read_volume("test2d_ascii.nrrd", OB_NO_FRAME);
    assert_memory_equal(nifti.spacing, VALUES(1, 3, 2), sizeof nifti.spacing);
    assert_memory_equal(nrrd.spacing, VALUES(1.0458, 2, 1), sizeof nrrd.spacing);
    free(nifti.values);
    free(nrrd.values);
}

int main(void) {
    const char *folder = getenv("OFFBENCH_DATA");
    if (!folder || chdir(folder) != 0 || chdir("formats") != 0) {
        puts("skipped: configure with -DOFFBENCH_DATA_DIR=FOLDER");
        return 77;
    }
#if !defined(OB_HAVE_NIFTI) || !defined(OB_HAVE_TEEM)
    puts("skipped: install libnifti2-dev and libteem-dev");
    return 77;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_has_its_sum),
        cmocka_unit_test(encodings_and_byte_orders_agree),
        cmocka_unit_test(spacing_is_the_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
