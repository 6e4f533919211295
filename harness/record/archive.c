#include "harness/record/archive.h"

#include "core/clock.h"
#include "harness/record/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_BACKLOG_BYTES = 32 << 20, EAGER_BYTES = 1 << 20, MAX_FILES = 2 };

static const double sync_period_s = 1;
static const double disk_patience_s = 5;

struct backlog {
    char *bytes;
    size_t length, capacity;
};

struct archive {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct archive_status status;
    bool is_stem, is_open, is_taken, is_closing, is_done, is_abandoned;
    bool is_journal_broken; /* a journal with a hole would mislead, so it ends at the first */
    struct backlog backlog;
    struct {
        const char *name;
        char *text;
    } files[MAX_FILES];
    int file_count;
};

/* With the lock held. */
static void note_problem(struct archive *archive, const char *action, const char *cause)
{
    if (!archive->status.problem.message[0])
        fail(&archive->status.problem, "cannot %s in %s: %s", action, archive->status.folder.text,
             cause);
}

static void note_errno(struct archive *archive, const char *action)
{
    const char *cause = strerror(errno);
    pthread_mutex_lock(&archive->lock);
    note_problem(archive, action, cause);
    archive->is_journal_broken = true;
    pthread_mutex_unlock(&archive->lock);
}

static bool wait_until(struct archive *archive, double deadline_s)
{
    struct timespec deadline = clock_timespec(deadline_s);
    return pthread_cond_timedwait(&archive->changed, &archive->lock, &deadline) == 0;
}

static bool write_all(int fd, const char *bytes, size_t length)
{
    for (ssize_t written; length > 0; bytes += written, length -= (size_t)written)
        if ((written = write(fd, bytes, length)) <= 0)
            return false;
    return fdatasync(fd) == 0;
}

/* A new file's name survives a power cut only once its folder is synced. */
static void sync_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

static bool make_folder(const struct path *folder)
{
    for (const char *slash = folder->text; (slash = strchr(slash + 1, '/'));)
        mkdir(path_of("%.*s", (int)(slash - folder->text), folder->text).text, 0777);
    return mkdir(folder->text, 0777) == 0;
}

static int open_journal(struct archive *archive, struct path *folder)
{
    const struct path stem = *folder;
    bool is_new = make_folder(folder);
    for (int twin = 2; !is_new && errno == EEXIST && archive->is_stem; twin++) {
        *folder = path_of("%s-%d", stem.text, twin);
        is_new = make_folder(folder);
    }
    if (!is_new && errno != EEXIST)
        return -1;
    if (path_exists(folder->text, "report.json") || path_exists(folder->text, "report.html")) {
        errno = EEXIST;
        return -1;
    }
    int fd = open(path_of("%s/" JOURNAL_NAME, folder->text).text,
                  O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    if (fd >= 0) {
        flock(fd, LOCK_EX);
        sync_folder(folder->text);
        sync_folder(path_of("%s/..", folder->text).text);
    }
    return fd;
}

static void replace_file(struct archive *archive, const char *folder, const char *name,
                         const char *text)
{
    struct path draft = path_of("%s/.%s.new", folder, name);
    int fd = open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd < 0 || !write_all(fd, text, strlen(text)) ||
        rename(draft.text, path_of("%s/%s", folder, name).text) != 0) {
        note_errno(archive, "write the report");
        unlink(draft.text);
    }
    if (fd >= 0)
        close(fd);
    sync_folder(folder);
}

static void free_archive(struct archive *archive)
{
    for (int i = 0; i < archive->file_count; i++)
        free(archive->files[i].text);
    free(archive->backlog.bytes);
    pthread_cond_destroy(&archive->changed);
    pthread_mutex_destroy(&archive->lock);
    free(archive);
}

static void write_until_closed(struct archive *archive, int fd)
{
    bool is_writable = fd >= 0;
    for (bool is_last = false, is_first = true; !is_last; is_first = false) {
        pthread_mutex_lock(&archive->lock);
        double due_s = clock_now_s() + sync_period_s;
        size_t enough_bytes = is_first ? 1 : EAGER_BYTES;
        while (!archive->is_closing && archive->backlog.length < enough_bytes &&
               wait_until(archive, due_s))
            continue;
        struct backlog taken = archive->backlog;
        archive->backlog = (struct backlog){0};
        is_last = archive->is_closing;
        pthread_mutex_unlock(&archive->lock);
        if (is_writable && taken.length > 0 &&
            !(is_writable = write_all(fd, taken.bytes, taken.length)))
            note_errno(archive, "write the journal");
        free(taken.bytes);
    }
}

static void *serve(void *argument)
{
    struct archive *archive = argument;
    struct path folder = archive->status.folder;
    int fd = open_journal(archive, &folder);
    bool is_taken = fd < 0 && errno == EEXIST;
    if (fd < 0)
        note_errno(archive, "keep the run");
    pthread_mutex_lock(&archive->lock);
    archive->status.folder = folder;
    archive->is_taken = is_taken;
    archive->is_open = true;
    pthread_cond_broadcast(&archive->changed);
    pthread_mutex_unlock(&archive->lock);

    write_until_closed(archive, fd);
    for (int i = 0; fd >= 0 && i < archive->file_count; i++)
        replace_file(archive, folder.text, archive->files[i].name, archive->files[i].text);
    if (fd >= 0)
        close(fd);

    pthread_mutex_lock(&archive->lock);
    bool is_abandoned = archive->is_abandoned;
    archive->is_done = true;
    pthread_cond_broadcast(&archive->changed);
    pthread_mutex_unlock(&archive->lock);
    if (is_abandoned)
        free_archive(archive);
    return NULL;
}

struct archive *archive_open(const char *folder, bool is_stem, heatrun_error *error)
{
    struct archive *archive = calloc(1, sizeof *archive);
    if (!archive) {
        fail(error, "out of memory");
        return NULL;
    }
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&archive->changed, &monotonic);
    pthread_mutex_init(&archive->lock, NULL);
    archive->status.folder = path_of("%s", folder);
    archive->is_stem = is_stem;
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, archive) != 0) {
        fail(error, "no thread was left for the journal");
        free_archive(archive);
        return NULL;
    }
    pthread_detach(thread);

    double deadline_s = clock_now_s() + disk_patience_s;
    pthread_mutex_lock(&archive->lock);
    while (!archive->is_open && wait_until(archive, deadline_s))
        continue;
    bool is_taken = archive->is_taken;
    pthread_mutex_unlock(&archive->lock);
    if (!is_taken)
        return archive;
    struct archive_status status;
    archive_close(archive, &status);
    fail(error, "%s holds a run already, and heatrun never overwrites one", folder);
    return NULL;
}

static int add_to_backlog(const char *bytes, size_t length, void *argument)
{
    struct backlog *backlog = argument;
    if (backlog->length + length > backlog->capacity) {
        size_t capacity = 2 * (backlog->length + length) + 4096;
        char *grown =
            backlog->length < MAX_BACKLOG_BYTES ? realloc(backlog->bytes, capacity) : NULL;
        if (!grown)
            return -1;
        backlog->bytes = grown;
        backlog->capacity = capacity;
    }
    memcpy(backlog->bytes + backlog->length, bytes, length);
    backlog->length += length;
    return 0;
}

void archive_append(struct archive *archive, const json_t *record)
{
    pthread_mutex_lock(&archive->lock);
    struct backlog *backlog = &archive->backlog;
    if (!archive->is_journal_broken &&
        (json_dump_callback(record, add_to_backlog, backlog, JSON_COMPACT | JSON_DIGITS) != 0 ||
         add_to_backlog("\n", 1, backlog) != 0)) {
        archive->is_journal_broken = true;
        note_problem(archive, "write the journal", "the disk does not keep up");
    }
    if (backlog->length >= EAGER_BYTES || text_is(text_in(record, "type"), "header"))
        pthread_cond_broadcast(&archive->changed);
    pthread_mutex_unlock(&archive->lock);
}

void archive_store(struct archive *archive, const char *name, char *text)
{
    pthread_mutex_lock(&archive->lock);
    if (text && archive->file_count < MAX_FILES) {
        archive->files[archive->file_count].name = name;
        archive->files[archive->file_count++].text = text;
    } else {
        note_problem(archive, "write the report", "out of memory");
        free(text);
    }
    pthread_mutex_unlock(&archive->lock);
}

void archive_status(struct archive *archive, struct archive_status *status)
{
    pthread_mutex_lock(&archive->lock);
    *status = archive->status;
    pthread_mutex_unlock(&archive->lock);
}

void archive_close(struct archive *archive, struct archive_status *status)
{
    double deadline_s = clock_now_s() + disk_patience_s;
    pthread_mutex_lock(&archive->lock);
    archive->is_closing = true;
    pthread_cond_broadcast(&archive->changed);
    while (!archive->is_done && wait_until(archive, deadline_s))
        continue;
    bool is_done = archive->is_done;
    if (!is_done)
        note_problem(archive, "finish writing", "the disk does not answer");
    archive->is_abandoned = !is_done;
    *status = archive->status;
    pthread_mutex_unlock(&archive->lock);
    if (is_done)
        free_archive(archive);
}
