// What authors do in tiling functions, by topic. operators.cpp offers these to the interpreter, and
// native.cpp runs them on this machine for the expected answers. No product is added to in floating point
// unless by fma, since only some compilers would fuse the two.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <mutex>
#include <numeric>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

struct Problem {
    std::vector<int64_t> dims, sizes;
    float ratio;

    int64_t length() const {
        return std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies<int64_t>());
    }
};

struct Results {
    int64_t values[32];
    int64_t count;

    void add(int64_t value) {
        values[count++] = value;
    }
    void add_real(double value) {
        std::memcpy(&values[count++], &value, sizeof value);
    }
};

// Folds a sequence into one number that depends on its order.
struct Digest {
    uint64_t value = 0;

    void add(uint64_t item) {
        value = (value << 7 | value >> 57) * 31 + item;
    }
};

inline void integers(const Problem &problem, Results &results) {
    int64_t length = problem.length(), first = problem.sizes.front(), last = problem.sizes.back();
    uint64_t wide = static_cast<uint64_t>(length) * 0x9e3779b97f4a7c15;
    results.add((length + first - 1) / first);
    results.add(-length / last);
    results.add(-length % last);
    results.add(wide / first);
    results.add(wide % 1000003);
    results.add(static_cast<int32_t>(wide) / 7);
    results.add(static_cast<uint32_t>(wide) / static_cast<uint32_t>(first));
    results.add(static_cast<uint16_t>(wide) % static_cast<uint8_t>(first | 1));
    results.add(static_cast<unsigned __int128>(wide) * wide >> 64);
    results.add(static_cast<unsigned __int128>(wide) * length / first);
    results.add(__builtin_clzll(length) + 100 * __builtin_ctzll(length));
    results.add(__builtin_popcountll(wide));
    results.add(__builtin_bswap64(wide));
    results.add(std::__gcd(length, first));
    results.add(std::min(std::max(last, -length), std::abs(first)));
    results.add(static_cast<int64_t>(wide) >> (first & 63));
    int64_t product;
    results.add(__builtin_mul_overflow(length, static_cast<int64_t>(wide >> 20), &product));
    switch (length % 7) {
    case 0: results.add(first * 3); break;
    case 1: results.add(first ^ last); break;
    case 2: results.add(first / 5); break;
    case 3: results.add(last - 9); break;
    case 4: results.add(~last); break;
    case 5: results.add(first << 9); break;
    }
}

inline void reals(const Problem &problem, Results &results) {
    int64_t length = problem.length();
    float ratio = problem.ratio, share = static_cast<float>(length) / problem.sizes.front();
    results.add(std::ceil(share));
    results.add(std::floor(-share));
    results.add(std::round(length * static_cast<double>(ratio)));
    results.add(std::lround(share));
    results.add(static_cast<uint32_t>(std::sqrt(length)));
    results.add(static_cast<uint64_t>(share));
    results.add(std::ceil(std::log2(length)));
    results.add(std::log2(std::pow(2, problem.dims.size() + 7)));
    results.add(std::pow(2, std::floor(std::log2(share + 1))));
    results.add(std::exp(ratio) * 1000);
    results.add(std::log(static_cast<double>(length)) * 1e6);
    results.add_real(1 / std::sqrt(static_cast<float>(length)));
    results.add_real(std::fma(share, ratio, 1.0f));
    results.add_real(std::fmod(length, 7.25));
    results.add_real(std::max(std::fabs(ratio), 0.5f));
    results.add_real(std::fmin(share, ratio));
    results.add_real(std::copysign(std::trunc(share), ratio));
    results.add_real(static_cast<uint64_t>(-length));
    results.add(std::isnan(ratio) + 2 * (ratio < 0) + 4 * (share >= 100));
}

// At -O3, and with Clang at -O2, each of these loops becomes SIMD code.
inline void loops(const Problem &problem, Results &results) {
    size_t count = 37 + problem.length() % 64;
    int32_t step = problem.sizes.back();
    int32_t offsets[128];
    int64_t wide[128];
    uint16_t narrow[128];
    uint8_t flags[128];
    float scaled[128];
    for (size_t i = 0; i < count; i++)
        offsets[i] = (static_cast<int32_t>(i) - 20) * step;
    for (size_t i = 0; i < count; i++)
        wide[i] = (static_cast<int64_t>(offsets[i]) + 31) & ~int64_t{31};
    for (size_t i = 0; i < count; i++)
        narrow[i] = offsets[i] / 3;
    for (size_t i = 0; i < count; i++)
        flags[i] = offsets[i] > step ? narrow[i] : 1;
    for (size_t i = 0; i < count; i++)
        scaled[i] = offsets[i] * problem.ratio;
    results.add(std::accumulate(wide, wide + count, int64_t{0}));
    results.add(std::accumulate(narrow, narrow + count, 0u));
    results.add(std::count(flags, flags + count, 1));
    int32_t largest = INT32_MIN, truncated = 0;
    for (size_t i = 0; i < count; i++) {
        largest = std::max(largest, offsets[i] ^ 0x55);
        truncated += static_cast<int32_t>(scaled[i]);
    }
    results.add(largest);
    results.add(truncated);
    std::reverse(offsets, offsets + count);
    Digest digest;
    for (size_t i = 0; i < count; i++)
        digest.add(offsets[i] + flags[i]);
    results.add(digest.value);
}

inline void containers(const Problem &problem, Results &results) {
    static const std::map<int64_t, int64_t> TILE_BY_RANK = {{1, 4096}, {2, 1024}, {4, 256}};
    auto tile = TILE_BY_RANK.upper_bound(problem.dims.size());
    results.add((--tile)->second);

    std::vector<int64_t> candidates = problem.sizes;
    for (int64_t i = 1; i <= 40; i++)
        candidates.push_back(problem.length() * i * i % 1009);
    std::sort(candidates.begin(), candidates.end());
    results.add(candidates[candidates.size() / 2]);

    std::map<int64_t, int64_t> ordered;
    std::unordered_map<int64_t, int64_t> hashed;
    for (int64_t candidate : candidates) {
        ordered[candidate % 23]++;
        hashed[candidate]++;
    }
    ordered.erase(ordered.find(candidates[5] % 23));
    Digest in_order, in_buckets;
    for (const auto &entry : ordered)
        in_order.add(entry.first * entry.second);
    for (const auto &entry : hashed)
        in_buckets.add(entry.first * entry.second);
    results.add(in_order.value);
    results.add(hashed.bucket_count());
    results.add(in_buckets.value);

    // Every way in which a tree is rebalanced comes up.
    Digest ends;
    for (int64_t i = 1; i < 400; i++) {
        int64_t key = (i * i * 7 + problem.length()) % 61;
        if (!ordered.erase(key))
            ordered[key] = i;
        ends.add(ordered.empty() ? 0 : ordered.begin()->first * 64 + ordered.rbegin()->first);
    }
    for (auto entry = ordered.rbegin(); entry != ordered.rend(); ++entry)
        ends.add(entry->second);
    results.add(ends.value);

    for (int64_t i = 0; i < 1200; i++)
        hashed[i * 37]++;
    results.add(hashed.bucket_count());

    std::list<int64_t> queue(candidates.begin(), candidates.end());
    queue.pop_front();
    queue.splice(queue.begin(), queue, std::prev(queue.end(), 3), queue.end());
    queue.reverse();
    Digest queued;
    for (int64_t item : queue)
        queued.add(item);
    results.add(queued.value);
}

inline void text(const Problem &problem, Results &results) {
    std::string shape = "[";
    for (int64_t dim : problem.dims)
        shape += std::to_string(dim) + ", ";
    shape.replace(shape.size() - 2, 2, "]");
    std::string sentence = "the shape of the first input is " + shape;
    results.add(sentence.find('['));
    results.add(std::stoll(shape.substr(1)));
    results.add(std::hash<std::string>()(sentence));
    results.add(shape == "[8, 2048]");

    char line[32];
    results.add(std::snprintf(line, sizeof line, "%08lx|%-6d|%.3e", problem.length(), -12, problem.ratio));
    std::printf("%s: %zu dims, ratio %.2f, %s\n", shape.c_str(), problem.dims.size(), problem.ratio, line);
    std::printf("planned\n");
    std::cout << sentence << ' ' << problem.length() << " * " << problem.ratio << std::endl;
    std::cout << std::hex << problem.sizes.size() * 100 << std::dec << " " << true << "\n";
}

inline void strings(const Problem &problem, Results &results) {
    std::string name(problem.dims.size(), '-'), copy = name;
    name.insert(1, "Ascend910B,CubeCore,VectorCore").append(name, 3, 9).push_back('!');
    copy[0] = '+';
    copy.swap(name);
    name += copy;
    name.erase(4, 2).resize(name.size() + 3, '.');
    name.replace(0, 2, name);
    results.add(name.rfind("Core"));
    results.add(name.find_first_of(",!", 20));
    results.add(name.find_last_not_of('.'));
    results.add(name.find("none"));
    results.add(name.compare(1, 3, copy) < 0);
    std::string moved = std::move(copy);
    std::puts((name + "/" + moved.substr(5, 12)).c_str());

    char buffer[64], *end;
    std::strcat(std::strcpy(buffer, " -0x1fz"), std::strrchr(name.c_str(), ','));
    results.add(std::strtol(buffer, &end, 0));
    results.add(end - buffer);
    results.add(std::strtoull(std::string(25, '9').c_str(), nullptr, 10));
    results.add_real(std::stod(std::to_string(problem.ratio)));
}

inline void streams(const Problem &problem, Results &results) {
    std::ostringstream out;
    out << std::setw(8) << std::setfill('0') << problem.length() << ' ' << std::left << std::setw(4) << "ab"
        << std::fixed << std::setprecision(2) << problem.ratio << std::boolalpha << false << -7 << 9u;
    std::cout << out.str() << std::endl;

    std::stringstream list;
    list << "dropped";
    list.str("");
    for (int64_t size : problem.sizes)
        list << size << ',';
    for (std::string item; std::getline(list, item, ',');)
        results.add(std::stoll(item));

    std::istringstream lines("one\n\nthree");
    for (std::string line; std::getline(lines, line);)
        results.add(line.size());
}

// The loader must run this to learn which function `tripled` is.
extern "C" [[gnu::visibility("hidden")]] int64_t (*choose_tripled())(int64_t) {
    return [](int64_t value) { return 3 * value; };
}
[[gnu::visibility("hidden")]] int64_t tripled(int64_t) __attribute__((ifunc("choose_tripled")));

inline void statics(const Problem &problem, Results &results) {
    static std::once_flag once;
    static std::mutex mutex;
    static thread_local int64_t total = 5;
    for (int64_t dim : problem.dims) {
        std::lock_guard<std::mutex> lock(mutex);
        std::call_once(once, [dim] { total *= dim; });
        total += dim;
    }
    results.add(tripled(total));
    results.add(std::getenv("PIPESCOPE_NEVER_SET") == nullptr);
}

// False if there is no such topic.
inline bool calculate(const std::string &topic, const Problem &problem, Results &results) {
    static const struct {
        const char *name;
        void (*run)(const Problem &, Results &);
    } TOPICS[] = {
        {"integers", integers}, {"reals", reals},     {"loops", loops},     {"containers", containers},
        {"text", text},         {"strings", strings}, {"streams", streams}, {"statics", statics},
    };
    results = {};
    for (const auto &known : TOPICS) {
        if (topic == known.name) {
            known.run(problem, results);
            return true;
        }
    }
    return false;
}
