// Compiles the parts that aren't there yet, side by side. A part's file is named by a digest of all that went
// into it, and appears by a rename, so any number of runs can share the cache without a lock.
#include "function/build/build.h"
#include "function/manifest.h"
#include "function/process.h"
#include "host/digest.h"
#include "host/machine.h"
#include "host/text.h"

#include <offbench/file.h>

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { UNUSED_DAYS = 30, MOST_LOG_BYTES = 64 << 20, OPEN_FOLDERS = 16 };

typedef struct job {
    ob_part *part;
    const char *folder;
    ob_process process;
} job;

static const char *work_folder;
static job *running;
static uint64_t headers_digest;

static void require(bool done, const char *what, const char *path) {
    if (!done)
        ob_give_up(OB_FAILED, (ob_where){0}, "can't %s %s: %s", what, path, strerror(errno));
}

static const char *made_folder(const char *path) {
    for (const char *slash = path; *slash;) {
        slash = strchrnul(slash + 1, '/');
        const char *part = ob_string("%.*s", (int)(slash - path), path);
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            ob_refuse((ob_where){0},
                      "can't make the folder %s: %s; XDG_CACHE_HOME says where builds are kept", part,
                      strerror(errno));
    }
    const char *whole = realpath(path, NULL);
    require(whole != NULL, "find", path);
    return whole;
}

static const char *cache_folder(void) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if ((!cache || !*cache) && (!home || !*home))
        ob_refuse((ob_where){0}, "set XDG_CACHE_HOME or HOME, to say where builds are kept");
    return cache && *cache ? ob_string("%s/offbench/functions", cache)
                           : ob_string("%s/.cache/offbench/functions", home);
}

static uint64_t digest_text(uint64_t so_far, const char *text) {
    return ob_digest(so_far, text, strlen(text) + 1);
}

// A sum, since the order of a folder's files is arbitrary.
static int digest_header(const char *path, const struct stat *about, int kind, struct FTW *where) {
    char *text = NULL;
    (void)where;
    if (kind == FTW_F && about->st_size > 0 && ob_read_whole(path, &text, NULL) == OB_OK)
        headers_digest += digest_text(OB_EMPTY_DIGEST, text);
    return 0;
}

// A compiler that was upgraded in place has another size or time.
static uint64_t digest_of(const ob_part *part) {
    uint64_t digest = digest_text(headers_digest, part->also);
    struct stat compiler = {0};
    if (stat(part->command[0], &compiler) == 0)
        digest = digest_text(
            digest, ob_string("%lld %lld", (long long)compiler.st_size, (long long)compiler.st_mtime));
    OB_EACH_OF(word, part->command)
        digest = digest_text(
            digest, strstr(word, "=native") ? ob_string("%s %d", ob_machine_cpu_name(), part->level) : word);
    OB_EACH_OF(text, part->texts)
        digest = digest_text(digest, text);
    return digest;
}

static void link_to(const char *target, const char *folder, const char *name) {
    const char *whole = realpath(target, NULL);
    require(!whole || symlink(whole, ob_string("%s/%s", folder, name)) == 0 || errno == EEXIST, "link to",
            target);
}

static const char *link_cuda12(const char *folder) {
    static const char *const parts[] = {"bin", "include", "lib", "nvvm"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        link_to(ob_find_toolchain()->cuda12[i], made_folder(folder), parts[i]);
    return folder;
}

const char *ob_cuda12_folder(void) {
    const char *bin = ob_find_toolchain()->cuda12[0];
    const char *toolkit = ob_string("%.*s", (int)(ob_base_name(bin) - bin) - 1, bin);
    if (access(ob_string("%s/include/cuda.h", toolkit), R_OK) == 0)
        return toolkit;
    return link_cuda12(ob_string("%s/cuda12-%08" PRIx32, made_folder(cache_folder()),
                                 (uint32_t)digest_text(OB_EMPTY_DIGEST, bin)));
}

// The compilers see only plain names in a folder of their own, since nvcc hands its paths to a shell.
static void start(ob_part *part, ptrdiff_t number) {
    const ob_toolchain *tools = ob_find_toolchain();
    job j = {part, made_folder(ob_string("%s/%td", work_folder, number))};
    link_to(tools->sources, j.folder, "src");
    if (*tools->cuda12)
        (void)link_cuda12(ob_string("%s/cuda12", j.folder));
    for (ptrdiff_t i = 0; i < arrlen(part->folders); i++)
        link_to(part->folders[i], j.folder, ob_string("folder%td", i));
    for (ptrdiff_t i = 0; i < arrlen(part->texts); i++) {
        const char *name =
            ob_string("%s%td.%s", part->is_users ? "source" : "translated", i, part->extension);
        ob_insist(ob_file_write(ob_string("%s/%s", j.folder, name), part->texts[i], strlen(part->texts[i])));
        arrput(part->command, name);
    }
    OB_EXTEND_WITH(&part->command, "-o", "part.so", "-lm");
    arrput(part->command, NULL);
    const ob_status status = ob_process_start(part->command, j.folder, true, &j.process);
    if (status == OB_UNAVAILABLE)
        ob_refuse((ob_where){0}, "%s. Install it, name it in %s, or leave out %s with --variant",
                  ob_string("%s", ob_message()),
                  part->command[0] == tools->nvcc ? "OFFBENCH_NVCC" : "OFFBENCH_CLANG", part->name);
    ob_insist(status);
    arrput(running, j);
}

static void finish_one(const char *function) {
    siginfo_t ended = {0};
    while (waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) != 0)
        require(errno == EINTR, "wait for", "a compiler");
    ptrdiff_t i = 0;
    while (i + 1 < arrlen(running) && running[i].process.id != ended.si_pid)
        i++;
    job j = running[i];
    arrdel(running, (size_t)i);
    int code = 0;
    char *text = NULL;
    size_t bytes = 0;
    ob_insist(ob_process_finish(&j.process, MOST_LOG_BYTES, &code, &text));
    if (code)
        ob_note("%.3000s", text);
    if (code && j.part->is_users)
        ob_refuse((ob_where){0}, "%s doesn't build as %s", function, j.part->name);
    if (code)
        ob_give_up(OB_FAILED, (ob_where){0},
                   "the compiler failed on %s as %s. --variant leaves a backend out", function, j.part->name);
    ob_insist(ob_read_whole(ob_string("%s/part.so", j.folder), &text, &bytes));
    ob_insist(ob_file_write(j.part->path, text, bytes));
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where) {
    (void)about, (void)kind, (void)where;
    return remove(path);
}

static void clean_up(void) {
    OB_EACH_OF(j, running)
        (void)waitpid(j.process.id, NULL, 0); // nothing more is wanted of it
    (void)nftw(work_folder, remove_entry, OPEN_FOLDERS,
               FTW_DEPTH | FTW_PHYS); // it is only a temporary folder
}

// Each use of a part renews its time. In a function's own folder, all that wasn't just used is stale.
static void remove_unused(const char *folder, time_t before) {
    char *pattern = NULL;
    for (const char *c = folder; *c; c++) {
        if (strchr("*?[{,}\\", *c))
            arrput(pattern, '\\');
        arrput(pattern, *c);
    }
    arrput(pattern, '\0');
    glob_t found = {0};
    struct stat about;
    const char *digest = "????????????????";
    if (glob(ob_string("%s/{part-%s.so," OB_CHOICES_FILE "%s-%s}", pattern, digest, digest, digest),
             GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (stat(found.gl_pathv[i], &about) == 0 && about.st_mtime < before)
                (void)remove(found.gl_pathv[i]); // another run may have got there first
}

static bool is_running(const char *path) {
    OB_EACH_OF(j, running)
        if (strcmp(j.part->path, path) == 0)
            return true;
    return false;
}

void ob_build_parts(const ob_order *order, ob_part *parts, const char *function) {
    const char *folder = made_folder(order->folder ? order->folder : cache_folder());
    const char *sources = ob_find_toolchain()->sources, *temporary = getenv("TMPDIR");
    const time_t start_s = time(NULL);
    require(nftw(ob_string("%s/include", sources), digest_header, OPEN_FOLDERS, 0) == 0 &&
                nftw(ob_string("%s/function/interface", sources), digest_header, OPEN_FOLDERS, 0) == 0,
            "read the headers in", sources);
    for (ptrdiff_t i = 0; i < arrlen(parts); i++) {
        if (!parts[i].wanted)
            continue;
        parts[i].path = ob_string("%s/part-%016" PRIx64 ".so", folder, digest_of(&parts[i]));
        if (is_running(parts[i].path) || access(parts[i].path, R_OK) == 0) {
            (void)utimensat(AT_FDCWD, parts[i].path, NULL, 0); // a cache that is read-only serves as well
            continue;
        }
        if (!work_folder) {
            char *name = ob_string("%s/offbench-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
            require(mkdtemp(name) != NULL, "make", name);
            work_folder = name;
            require(atexit(clean_up) == 0, "arrange to remove", name);
            if (!order->folder)
                ob_note("building %s", function);
        }
        if (arrlen(running) >= ob_machine_threads())
            finish_one(function);
        start(&parts[i], i);
    }
    while (arrlen(running))
        finish_one(function);
    if (work_folder)
        remove_unused(folder, start_s - (order->folder ? 2 : (time_t)UNUSED_DAYS * 24 * 3600));
}
