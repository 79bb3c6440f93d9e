// The few lines that Git LFS leaves in a clone in place of a large file.
#include "analysis/inputs.h"
#include "base/failure.h"
#include "base/text.h"

#include <string.h>

static const char *recognise(Arena *scratch, const Input *input) {
    (void)scratch;
    const char *text = input->text ? input->text + strspn(input->text, " \t\n") : "";
    return starts_with_word(text, "version https://git-lfs.github.com/spec/") ? "lfs-pointer" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    fail(arena, "%s is a Git LFS pointer, not the file itself. Run `git lfs pull` in its repository",
         input->path);
}

const Format lfs_pointer_format = {.rank = 10, .recognise = recognise, .read = read};
