// A forked process starts with the files already read and the analysis already made, which a thread's own
// session would have to repeat.
#include "cli/spread.h"

#include "base/limits.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_JOBS = 256 };

typedef struct {
    pid_t process;
    FILE *answers; // each is a Heading, then its text
} Worker;

typedef struct {
    size_t index, length;
} Heading;

// One for each core, but no more than the machine's memory holds if each grows to its limit.
static uint64_t usual_jobs(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN), pages = sysconf(_SC_PHYS_PAGES);
    uint64_t jobs = (uint64_t)MIN(MAX(cores, 1), MAX_JOBS);
    if (pages > 0)
        jobs = MIN(jobs, (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) / LIMIT_MEMORY_BYTES);
    return MAX(jobs, 1U);
}

size_t cli_count_jobs(Cli *cli) {
    uint64_t jobs;
    if (!cli_whole_option(cli, "--jobs", 1, MAX_JOBS, &jobs))
        jobs = usual_jobs();
#if defined(__EMSCRIPTEN__)
    jobs = 1;
#endif
    return (size_t)jobs;
}

// The index of each request. The workers share the file's position, so each takes the next when it is free:
// one kernel may take a thousand times as long as another.
static FILE *new_queue(size_t count) {
    FILE *queue = tmpfile();
    for (size_t i = 0; queue && i < count; i++)
        fwrite(&i, sizeof i, 1, queue);
    if (queue && fflush(queue) == 0)
        lseek(fileno(queue), 0, SEEK_SET);
    return queue;
}

// It sends a byte down the pipe `ticks` for each answer. That also ends a worker whose parent is gone.
static Worker start_worker(Cli *cli, Strings requests, int queue, const int ticks[2]) {
    Worker worker = {-1, tmpfile()};
    if (!worker.answers || (worker.process = fork()) != 0)
        return worker;
    close(ticks[0]);
    pipescope_on_progress(cli->session, NULL, NULL);
    for (Heading heading; read(queue, &heading.index, sizeof heading.index) == sizeof heading.index;) {
        const char *answer = pipescope_request(cli->session, requests.items[heading.index]);
        heading.length = strlen(answer);
        if (fwrite(&heading, sizeof heading, 1, worker.answers) != 1 ||
            fwrite(answer, 1, heading.length, worker.answers) != heading.length ||
            write(ticks[1], "", 1) != 1)
            break;
    }
    _exit(fflush(worker.answers) != 0);
}

static void collect(Cli *cli, Worker worker, Strings answers) {
    if (!worker.answers)
        return;
    if (worker.process > 0 && waitpid(worker.process, NULL, 0) > 0 &&
        fseek(worker.answers, 0, SEEK_SET) == 0) {
        for (Heading heading; fread(&heading, sizeof heading, 1, worker.answers) == 1;) {
            char *answer = NEW_ARRAY(cli->arena, char, heading.length + 1);
            if (fread(answer, 1, heading.length, worker.answers) == heading.length)
                answers.items[heading.index] = answer;
        }
    }
    fclose(worker.answers);
}

static void answer_in_workers(Cli *cli, Strings requests, size_t jobs, JobTally tally, Strings answers) {
    Worker *workers = NEW_ARRAY(cli->arena, Worker, jobs);
    FILE *queue = new_queue(requests.count);
    int ticks[2];
    if (queue && pipe(ticks) == 0) {
        for (size_t i = 0; i < jobs; i++)
            workers[i] = start_worker(cli, requests, fileno(queue), ticks);
        close(ticks[1]);
        for (char tick; read(ticks[0], &tick, 1) == 1;)
            cli_show_progress(cli, tally.stage, (double)++tally.done, (double)tally.total);
        close(ticks[0]);
        for (size_t i = 0; i < jobs; i++)
            collect(cli, workers[i], answers);
    }
    if (queue)
        fclose(queue);
}

Strings cli_spread(Cli *cli, Strings requests, JobTally tally) {
    size_t jobs = cli_count_jobs(cli);
    Strings answers = {NEW_ARRAY(cli->arena, const char *, requests.count), requests.count, requests.count};
    if (jobs > 1 && requests.count > 1)
        answer_in_workers(cli, requests, MIN(jobs, requests.count), tally, answers);
    // This is also what a worker that could not start has left undone.
    for (size_t i = 0; i < requests.count; i++) {
        if (answers.items[i])
            continue;
        cli_show_progress(cli, tally.stage, (double)(tally.done + i), (double)tally.total);
        answers.items[i] = arena_string(cli->arena, pipescope_request(cli->session, requests.items[i]));
    }
    cli_clear_progress(cli);
    return answers;
}
