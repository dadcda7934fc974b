// Texts as result files hold them.
#ifndef OB_CODEC_TEXTS_H
#define OB_CODEC_TEXTS_H

// The text as it will read back from a file, from ob_intern: one that isn't UTF-8 has '?' for what isn't
// ASCII.
const char *ob_as_recorded(const char *text);

// Of a JSON file that Google Benchmark wrote: its context without the host's name, for ob_context.stored.
const char *ob_benchmark_context(const char *file_text);

#endif
