#include "formats/scratch.h"

#include <offbench/arena.h>

typedef struct link_cell {
    uintptr_t number; // looks like a pointer, and isn't marked
    struct link_cell *next;
    char *end;
} link_cell;

enum { CELLS = 200, BYTES = 16 * 520 };

static ob_arena *make_list(void) {
    ob_arena *arena = NULL;
    link_cell *cells = NULL;
    char *text = NULL;
    assert_int_equal(ob_arena_create(malloc(BYTES), BYTES, &arena), OB_OK);
    assert_int_equal(ob_arena_allocate(arena, 3, 1, (void **)&text), OB_OK);
    assert_int_equal(ob_arena_allocate(arena, CELLS, sizeof *cells, (void **)&cells), OB_OK);
    assert_int_equal(ob_arena_mark(arena, &cells->next, CELLS, sizeof *cells), OB_OK);
    for (int i = 0; i < CELLS; i++) {
        cells[i] = (link_cell){(uintptr_t)cells, i ? &cells[i - 1] : NULL, (char *)(cells + CELLS)};
        assert_int_equal(ob_arena_mark(arena, &cells[i].end, 1, 0), OB_OK);
    }
    arena->root = &cells[CELLS - 1];
    return arena;
}

static void expect_list(ob_arena *arena, uintptr_t number) {
    const link_cell *last = arena->root;
    int count = 0;
    assert_int_equal(ob_arena_verify(arena), OB_OK);
    assert_in_range((uintptr_t)last, (uintptr_t)arena, (uintptr_t)arena + BYTES);
    for (const link_cell *cell = last; cell; cell = cell->next, count++) {
        assert_ptr_equal(cell, last - count);
        assert_ptr_equal(cell->end, last + 1);
        assert_int_equal(cell->number, number);
    }
    assert_int_equal(count, CELLS);
}

TEST(a_copy_works_after_relocation_however_the_words_are_shared_and_however_often_it_moves) {
    ob_arena *arena = make_list();
    const uintptr_t number = ((link_cell *)arena->root)->number;
    for (size_t piece = 1; piece < 100; piece += 31) {
        ob_arena *copy = memcpy(malloc(BYTES), arena, BYTES);
        memset(arena, 0xFF, BYTES);
        free(arena);
        arena = copy;
        const size_t words = ob_arena_words(arena);
        for (size_t end = words; end > 0; end -= end < piece ? end : piece)
            ob_arena_relocate_words(arena, end < piece ? 0 : end - piece, end);
        ob_arena_settle(arena);
        expect_list(arena, number);
        ob_arena_relocate(arena); // which changes nothing where it is at home
        expect_list(arena, number);
    }
    free(arena);
}

TEST(the_size_asked_for_is_enough_and_a_full_arena_says_so) {
    for (size_t bytes = 0; bytes < 1100; bytes += 7) {
        ob_arena *arena = NULL;
        void *objects = NULL;
        const size_t whole = ob_arena_bytes_for(bytes);
        assert_int_equal(ob_arena_create(malloc(whole), whole, &arena), OB_OK);
        assert_int_equal(ob_arena_allocate(arena, bytes, 1, &objects), OB_OK);
        assert_true((char *)objects + bytes <= (char *)ob_arena_marks(arena));
        assert_int_equal(ob_arena_allocate(arena, 1, 512, &objects), OB_TOO_BIG);
        assert_int_equal(ob_arena_allocate(arena, SIZE_MAX / 8 + 1, 8, &objects), OB_TOO_BIG);
        free(arena);
    }
    assert_int_equal(ob_arena_bytes_for(SIZE_MAX - 8), SIZE_MAX);
}

TEST(mistakes_are_refused) {
    ob_arena *arena = make_list(), *other = NULL;
    link_cell *last = arena->root, outside = {0};
    assert_int_equal(ob_arena_create(NULL, BYTES, &other), OB_BAD_INPUT);
    assert_int_equal(ob_arena_create((char *)arena + 8, BYTES - 8, &other), OB_BAD_INPUT);
    assert_int_equal(ob_arena_create(arena, 100, &other), OB_BAD_INPUT);
    assert_int_equal(ob_arena_mark(arena, &outside.next, 1, 0), OB_BAD_INPUT);
    assert_int_equal(ob_arena_mark(arena, &arena->home, 1, 0), OB_BAD_INPUT);
    assert_int_equal(ob_arena_mark(arena, &last->next, 2, sizeof *last), OB_BAD_INPUT);
    assert_int_equal(ob_arena_mark(arena, (char *)last + 4, 1, 0), OB_BAD_INPUT);
    assert_int_equal(ob_arena_verify(arena), OB_OK);
    last->next = &outside;
    assert_int_equal(ob_arena_verify(arena), OB_BAD_INPUT);
    expect_text(ob_message(), "leads outside");
    free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_copy_works_after_relocation_however_the_words_are_shared_and_however_often_it_moves),
        cmocka_unit_test(the_size_asked_for_is_enough_and_a_full_arena_says_so),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
