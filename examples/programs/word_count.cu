// Find the ten most frequent words of a text. A word is a run of letters and digits, of any length
// and in any alphabet; A to Z count as a to z.
//
// Usage: word_count [FILE]
#include <thrust/device_vector.h>

#include <iomanip>
#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "checks/word_count.hpp"
#include "support/recipe.hpp"
#include "support/text_file.hpp"

using namespace sluice;
using namespace word_count_checks;

// Points to letters that end in a 0. Words compare by their letters, so no two are ever confused.
struct word_ref {
  const unsigned char* letters;

  SLUICE_FN int compare(const word_ref& other) const {
    index_t i = 0;
    while (letters[i] != 0 && letters[i] == other.letters[i]) ++i;
    return letters[i] - other.letters[i];
  }
  SLUICE_FN bool operator<(const word_ref& other) const { return compare(other) < 0; }
  SLUICE_FN bool operator==(const word_ref& other) const { return compare(other) == 0; }
};

word_counts top_words(context& ctx, const std::string& text) {
  const index_t size = std::ssize(text);
  const thrust::device_vector<unsigned char> bytes(text.begin(), text.end());
  const text_view all{bytes.data().get(), size};
  thrust::device_vector<unsigned char> folded(size + 1);
  const unsigned char* letters = folded.data().get();

  iota(size + 1) | on(ctx) | transform([=] SLUICE_FN(index_t i) { return all.letter(i); }) |
      into(folded);

  const auto starts_word = [=]
      SLUICE_FN(index_t i) { return letters[i] != 0 && (i == 0 || letters[i - 1] == 0); };
  const auto word_at = [=] SLUICE_FN(index_t i) { return word_ref{letters + i}; };

  // Origins survive every stage, so each winner still knows where it first stood in the text.
  const auto top = iota(size) | on(ctx) | where(starts_word) | transform(word_at) | sort() |
                   run_lengths() | top_k(shown_words, _2) | transform(_2) | with_indices() |
                   to<std::vector>();

  word_counts result;
  for (const auto& [start, times] : top) {
    std::string word;
    for (index_t i = start; view_of(text).letter(i) != 0; ++i) {
      word += static_cast<char>(view_of(text).letter(i));
    }
    result.emplace_back(word, times);
  }
  return result;
}

constexpr const char* sample_text =
    "The keeper opens the sluice at dawn, and the water leaves the pond for the race. The water "
    "turns the wheel, the wheel turns the stone, and the stone grinds the grain. When the pond is "
    "low, the keeper shuts the sluice, and the wheel and the stone wait for rain.";

void word_count(recipe::arguments args) {
  if (args.size() > 1) throw std::runtime_error("give one file, or none: word_count [FILE]");
  const std::string text = args.empty() ? sample_text : recipe::read_text(args[0]);
  context ctx;

  const word_counts top = top_words(ctx, text);

  recipe::require_agreement(top == loop_top_words(text), "words");
  if (top.empty()) std::cout << "there are no words\n";
  for (const auto& [word, times] : top) std::cout << std::setw(9) << times << ' ' << word << '\n';
}

int main(int argc, char** argv) { return recipe::run(argc, argv, word_count); }
