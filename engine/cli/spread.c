// A forked process starts with the files already read and the analysis already made, which a thread's own
// session would have to repeat.
#include "cli/spread.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_JOBS = 256 };

typedef struct {
    pid_t process;
    FILE *answers; // each is its length, then its text
} Worker;

static size_t count_jobs(Cli *cli) {
    const char *given = cli_option(cli, "--jobs");
    uint64_t jobs = 1;
    if (given && (!parse_integer(given, &jobs) || jobs < 1 || jobs > MOST_JOBS))
        fail(cli->arena, "--jobs takes a number from 1 to %d, not \"%s\"", MOST_JOBS, given);
#if defined(__EMSCRIPTEN__)
    jobs = 1;
#elif defined(_SC_NPROCESSORS_ONLN)
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    jobs = given || cores < 1 ? jobs : (uint64_t)MIN(cores, MOST_JOBS);
#endif
    return (size_t)jobs;
}

static Worker start_worker(Cli *cli, Strings requests, size_t first, size_t stride) {
    Worker worker = {-1, tmpfile()};
    if (!worker.answers || (worker.process = fork()) != 0)
        return worker;
    pipescope_on_progress(cli->session, NULL, NULL);
    for (size_t i = first; i < requests.count; i += stride) {
        const char *answer = pipescope_request(cli->session, requests.items[i]);
        size_t length = strlen(answer);
        if (fwrite(&length, sizeof length, 1, worker.answers) != 1 ||
            fwrite(answer, 1, length, worker.answers) != length)
            break;
    }
    _exit(fflush(worker.answers) != 0);
}

static void collect(Cli *cli, Worker worker, Strings answers, size_t first, size_t stride) {
    if (!worker.answers)
        return;
    if (worker.process > 0 && waitpid(worker.process, NULL, 0) > 0 &&
        fseek(worker.answers, 0, SEEK_SET) == 0) {
        size_t length;
        for (size_t i = first; i < answers.count && fread(&length, sizeof length, 1, worker.answers) == 1;
             i += stride) {
            char *answer = NEW_ARRAY(cli->arena, char, length + 1);
            answers.items[i] = fread(answer, 1, length, worker.answers) == length ? answer : NULL;
        }
    }
    fclose(worker.answers);
}

Strings cli_spread(Cli *cli, Strings requests) {
    size_t jobs = count_jobs(cli);
    jobs = MIN(jobs, requests.count);
    Strings answers = {NEW_ARRAY(cli->arena, const char *, requests.count), requests.count, requests.count};
    Worker *workers = NEW_ARRAY(cli->arena, Worker, jobs);
    for (size_t i = 0; jobs > 1 && i < jobs; i++)
        workers[i] = start_worker(cli, requests, i, jobs);
    for (size_t i = 0; i < jobs; i++)
        collect(cli, workers[i], answers, i, jobs);
    // This is also what a worker that could not start has left undone.
    for (size_t i = 0; i < requests.count; i++)
        if (!answers.items[i])
            answers.items[i] = arena_string(cli->arena, pipescope_request(cli->session, requests.items[i]));
    cli_clear_progress(cli);
    return answers;
}
