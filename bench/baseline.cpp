// What a contest programmer would write: one loop over turns or rows, on GMP or on doubles.
//   baseline pegs    POJ 1189 input; prints every slot as a fraction
//   baseline exact   POJ 1644 input; prints each case as a fraction
//   baseline judge   POJ 1644 input; prints each case's verdict, from doubles
#include <gmpxx.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

static void print(const mpz_class& count, int flips) {
    mpq_class chance = mpq_class(count) >> flips;
    puts(chance.get_str().c_str());
}

static void drop(int rows) {
    // Counts for three rows in turn, as a ball at a gap skips one.
    std::vector<std::vector<mpz_class>> counts(3, std::vector<mpz_class>(rows + 3));
    std::vector<std::vector<int>> gaps(3);
    counts[0][0] = 1;
    for (int row = 0; row < rows; row++) {
        auto &here = counts[row % 2], &below = counts[1 - row % 2], &aloft = counts[2];
        auto &opened = gaps[row % 2], &closing = gaps[1 - row % 2];
        opened.clear();
        for (int peg = 0, mark; peg <= row && (mark = getchar_unlocked()) != EOF;) {
            if (mark == '.') opened.push_back(peg);
            peg += mark == '.' || mark == '*';
        }
        std::vector<mpz_class> taken(opened.size());
        for (size_t i = 0; i < opened.size(); i++) taken[i].swap(here[opened[i]]);
        below[0] = here[0];
        for (int peg = 0; peg <= row; peg++) below[peg + 1] = here[peg] + here[peg + 1];
        for (size_t i = 0; i < closing.size(); i++) mpz_addmul_ui(below[closing[i] + 1].get_mpz_t(), aloft[i].get_mpz_t(), 4);
        aloft.swap(taken);
    }
    for (int slot = 0; slot <= rows; slot++) print(counts[rows % 2][slot], rows);
}

// The flips that end the race in time. Cells past End are the turns being lost.
template <class Count>
static Count winning_flips(int squares, int turns) {
    const int end = squares + 1;
    std::vector<int> cell_of(end + 2, end), resumes_at;
    char word[32];
    for (int square = 1; square < end && scanf("%31s", word) == 1; square++) {
        if (*word == 'L') resumes_at.push_back(square);
        cell_of[square] = *word == 'L' ? end + resumes_at.size() : square + atoi(word);
    }
    resumes_at.insert(resumes_at.begin(), end);
    std::vector<Count> wins(end + resumes_at.size()), earlier(wins);
    wins[end] = 1;
    while (turns--) {
        wins.swap(earlier);
        for (int square = 0; square < end; square++) wins[square] = earlier[cell_of[square + 1]] + earlier[cell_of[square + 2]];
        for (size_t i = 0; i < resumes_at.size(); i++) wins[end + i] = earlier[resumes_at[i]] + earlier[resumes_at[i]];
    }
    return wins[0];
}

int main(int count, char** words) {
    int cases, size, other;
    if (count != 2) return 2;
    if (!strcmp(words[1], "pegs")) {
        if (scanf("%d %d", &size, &other) != 2) return 1;
        drop(size);
        return 0;
    }
    const bool is_exact = !strcmp(words[1], "exact");
    if (scanf("%d", &cases) != 1) return 1;
    while (cases-- && scanf("%d %d", &size, &other) == 2) {
        if (is_exact) {
            print(winning_flips<mpz_class>(size, other), other);
            continue;
        }
        double chance = ldexp(winning_flips<double>(size, other), -other);
        printf("%s %.4f\n", chance == 0.5 ? "Push." : chance > 0.5 ? "Bet for." : "Bet against.", chance);
    }
}
