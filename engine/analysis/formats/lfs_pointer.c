// The few lines that Git LFS leaves in a clone in place of a large file.
#include "analysis/inputs.h"
#include "base/failure.h"
#include "base/text.h"

#include <string.h>

static const char *recognise(const FileContent *file) {
    const char *text = file->text ? file->text + strspn(file->text, " \t\n") : "";
    return starts_with_word(text, "version https://git-lfs.github.com/spec/") ? "lfs-pointer" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    fail(arena, "%s is a Git LFS pointer, not the file itself. Run `git lfs pull` in its repository",
         input->path);
}

const Format lfs_pointer_format = {.rank = 10, .recognise = recognise, .read = read};
