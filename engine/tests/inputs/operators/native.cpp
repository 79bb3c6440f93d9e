// native TOPIC RATIO DIM... / SIZE...: prints what the calculation logs, and then its results in hexadecimal.
#include "calculations.h"

int main(int count, char **words) {
    Problem problem{{}, {}, std::stof(words[2])};
    std::vector<int64_t> *list = &problem.dims;
    for (int i = 3; i < count; i++) {
        if (words[i][0] == '/')
            list = &problem.sizes;
        else
            list->push_back(std::stoll(words[i]));
    }
    Results results;
    if (!calculate(words[1], problem, results))
        return 1;
    for (size_t i = 0; i < sizeof results; i++)
        std::printf("%02x", reinterpret_cast<const uint8_t *>(&results)[i]);
}
