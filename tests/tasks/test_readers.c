// Graph files as people have them.
#include "formats/scratch.h"

#include <offbench/graph.h>

#include <inttypes.h>

typedef struct sample {
    const char *path, *text;
    const char *outcome; // "NODES: A-B A-B" with the file's ids, or part of the refusal
} sample;

#define MM "%%MatrixMarket matrix "

static const sample sound[] = {
    {"zero.el", "0 1\n1 2\n", "3: 0-1 1-2"},
    {"loops.txt", "# comment\n2\t1\n1\t2\n1\t2\n7\t7\n\n", "3: 1-2"},
    {"sparse.txt", "5000000000 7\n18446744073709551615 9007199254740993\n9007199254740992 7\n",
     "5: 7-5000000000 7-9007199254740992 9007199254740993-18446744073709551615"},
    {"excel.CSV", "\xEF\xBB\xBFMy network\r\nfrom;to;weight\r\n\"1\";\"2\";0,5\r\n2;3;1,5\r\n", "3: 1-2 2-3"},
    {"named.csv", "id,Weight,Target,source_id,Type\n0,0.5,10,20,Undirected\n", "2: 10-20"},
    {"pandas.csv", ",a,b\n0,4.0,5.0\n1,5.0,6.0\n", "3: 4-5 5-6"},
    {"numpy.txt", "1.000000000000000000e+00 2.500000000000000000e+01\n", "2: 1-25"},
    {"r.csv", "1e+05,3\n", "2: 3-100000"},
    {"networkx.edgelist", "0 1 {}\n1 2 {'weight': 3}\n", "3: 0-1 1-2"},
    {"konect.tsv", "% sym\n1 2 1 1700000000\n2 3 1 1700000001\n", "3: 1-2 2-3"},
    {"pattern.mtx", MM "coordinate pattern symmetric\n% note\n5 5 3\n2 1\n3 3\n4 2\n", "5: 1-2 2-4"},
    {"real.MTX", MM "Coordinate Real General\r\n3 3 3\r\n1 2 0\r\n2 1 -1e3\r\n\r\n 3\t1 .5", "3: 1-2 1-3"},
    {"complex.mtx", MM "coordinate complex hermitian\n2 2 1\n2 1 0 1\n", "2: 1-2"},
    {"no-edges.mtx", MM "coordinate pattern general\n4 4 0\n", "4:"},
    {"dense.mtx", MM "array real general\n3 3\n1\n0\n0\n0\n0\n0\n0\n2\n0\n", "3: 2-3"},
    {"lower.mtx", MM "array integer symmetric\n3 3\n9\n0\n1\n9\n0\n9\n", "3: 1-3"},
    {"skew.mtx", MM "array integer skew-symmetric\n3 3\n1\n0\n1\n", "3: 1-2 2-3"},
    {"misnamed.txt", "\xEF\xBB\xBF%MatrixMarket matrix coordinate pattern general\n9 9 1\n1 2\n", "9: 1-2"},
    {"myciel.col", "c a 5\" disk\nc\np edge 4 3\nn 1 7\ne 1 2\ne 2 1\nc between\ne 3 2\n", "4: 1-2 2-3"},
    {"doubled.col", "p edge 4 4\ne 1 2\ne 4 2\n", "4: 1-2 2-4"},
    {"halved.col", "p edge 2 1\ne 1 2\ne 2 1\n", "2: 1-2"},
    {"counted.el", "2\n5 6\n6 7\n", "3: 5-6 6-7"},
    {"weighted.csv", "a,b,weight\n0,1,5\n1,2,6\n2,0,7\n", "3: 0-1 0-2 1-2"},
    {"roads.gr", "p sp 3 2\r\na 1 3 70\r\na 2 2 1\r\n", "3: 1-3"},
    {"pace.gr", "p tw 3 1\n1 2\n", "3: 1-2"},
    {"dimacs.txt", "c named otherwise\np col 1 0\n", "1:"},
};

static const sample faulty[] = {
    {"high.mtx", MM "coordinate pattern general\n3 3 2\n1 2\n4 1\n",
     "line 4: node 4 is outside the declared"},
    {"zero.mtx", MM "coordinate pattern general\n3 3 1\n0 2\n", "line 3: node 0 is outside"},
    {"few.mtx", MM "coordinate pattern general\n3 3 2\n1 2\n", "line 3: the file ends after 1 of the 2"},
    {"many.mtx", MM "coordinate pattern general\n3 3 1\n1 2\n1 3\n", "line 4: there are more entries"},
    {"cut.mtx", MM "coordinate real general\n3 3 1\n1 2", "line 3: has 2 numbers"},
    {"word.mtx", MM "coordinate real general\n3 3 1\n1 2 x\n", "line 3: \"x\" is not a number"},
    {"oblong.mtx", MM "coordinate real general\n3 4 0\n", "line 2: the matrix has 3 rows and 4 columns"},
    {"vast.mtx", MM "array real general\n5000000000 5000000000\n", "line 2: declares 5000000000 nodes"},
    {"boast.mtx", MM "coordinate pattern general\n2 2 999999999999\n", "after 0 of the 999999999999"},
    {"sizeless.mtx", MM "array real general\n", "ends before the matrix's sizes"},
    {"field.mtx", MM "coordinate boolean general\n", "line 1: the banner has \"boolean\""},
    {"short.mtx", MM "coordinate\n", "line 1: the banner needs four words"},
    {"bare.mtx", "3 3 1\n1 2\n", "line 1: a Matrix Market file starts with"},
    {"high.col", "p edge 2 1\ne 1 3\n", "line 2: node 3 is outside the declared range, 1 to 2"},
    {"few.gr", "c\np sp 2 2\na 1 2 5\n", "line 3: the file ends after 1 of the 2 entries that line 2"},
    {"cut.col", "p edge 3 4\ne 1 2\ne 2 1\n", "the file ends after 2 of the 4"},
    {"long.col", "p edge 3 1\ne 1 2\ne 2 3\n", "2 entries, more than the 1"},
    {"miscounted.el", "3\n5 6\n6 7\n", "line 1 has only the number 3, and 2 longer rows"},
    {"half.col", "p edge 2 1\ne 1\n", "line 2: the second node is missing"},
    {"headless.col", "e 1 2\n", "line 1: a DIMACS file needs a line"},
    {"twice.col", "p edge 2 1\np edge 2 1\n", "line 2: starts with \"p\""},
    {"negative.el", "1 2\n3 -4\n", "line 2, column 2: \"-4\" is not a node id"},
    {"fraction.el", "1 2\n3.5 4\n", "line 2, column 1"},
    {"names.csv", "1,2\n2,bob\n", "line 2, column 2: \"bob\" is not a node id"},
    {"rounded.csv", "1,1.23457E+11\n", "line 1, column 2: \"1.23457E+11\" may have been rounded"},
    {"wide.el", "1 18446744073709551616\n", "may have been rounded"},
    {"ragged.el", "1 2\n2 3\n3\n", "line 3, column 2: the row ends early"},
    {"lists.txt", "1 2\n2 3 4\n", "line 2, column 3"},
    {"matrix.csv", "0,1,0,0,0\n1,0,0,0,0\n", "line 1: has 5 columns"},
    {"single.txt", "1\n2\n", "has one column"},
    {"comments.txt", "# nothing\n", "has no edges"},
};

TEST(sound_files_give_their_nodes_and_edges) {
    for (const sample *s = sound; s < sound + COUNT(sound); s++) {
        ob_graph graph;
        if (ob_graph_read(put_text(s->path, s->text), &graph) != OB_OK)
            fail_msg("%s", ob_message());
        char text[256];
        size_t at = (size_t)snprintf(text, sizeof text, "%zu:", graph.node_count);
        for (const ob_edge *e = graph.edges; e && e < graph.edges + graph.edge_count && at < sizeof text; e++)
            at += (size_t)snprintf(text + at, sizeof text - at, " %" PRIu64 "-%" PRIu64,
                                   ob_graph_id(&graph, e->a), ob_graph_id(&graph, e->b));
        assert_string_equal(text, s->outcome);
        ob_graph_free(&graph);
    }
}

TEST(faulty_files_are_refused_with_file_line_and_cause) {
    for (const sample *s = faulty; s < faulty + COUNT(faulty); s++) {
        ob_graph graph;
        if (ob_graph_read(put_text(s->path, s->text), &graph) != OB_BAD_INPUT)
            fail_msg("%s isn't refused", s->path);
        expect_text(ob_message(), s->path);
        expect_text(ob_message(), s->outcome);
    }
}

int main(void) {
#ifndef OB_HAVE_CSV
    return 77;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_files_give_their_nodes_and_edges),
        cmocka_unit_test(faulty_files_are_refused_with_file_line_and_cause),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
