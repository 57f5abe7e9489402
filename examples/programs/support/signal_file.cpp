#include "support/signal_file.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "support/cell.hpp"
#include "support/column.hpp"
#include "support/text_file.hpp"

namespace recipe {
namespace {

// A few floats may spell text by chance; several lines that end in a number do not.
bool looks_like_text(std::string_view bytes) {
  if (std::ranges::any_of(bytes, is_control)) return false;
  bytes = trim(bytes);
  const std::size_t last_break = bytes.find_last_of("\r\n");
  return last_break != std::string_view::npos && to_number(trim(bytes.substr(last_break)));
}

template <class Float>
std::vector<double> parse_raw(const std::string& file, std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  if (looks_like_text(bytes)) fail(file, "this is text, not raw floats; rename it to .txt");
  if (bytes.starts_with("\x93NUMPY")) {
    fail(file, "this is a .npy file, not raw floats; write it with ndarray.tofile");
  }
  if (bytes.size() % sizeof(Float) != 0) {
    fail(file, "truncated: " + std::to_string(bytes.size()) + " bytes is not a whole number of " +
                   std::to_string(sizeof(Float)) + "-byte floats");
  }
  std::vector<double> samples(bytes.size() / sizeof(Float));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Float sample = 0;
    std::memcpy(&sample, &bytes[i * sizeof(Float)], sizeof(Float));
    samples[i] = sample;
  }
  return samples;
}

std::vector<double> parse_by_extension(const std::filesystem::path& path, std::string bytes) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (extension == ".f32") return parse_raw<float>(path, bytes);
  if (extension == ".f64") return parse_raw<double>(path, bytes);
  return parse_column(path, decode(path, std::move(bytes)));
}

}  // namespace

std::vector<double> read_signal(const std::filesystem::path& path) {
  std::vector<double> samples = parse_by_extension(path, read_bytes(path));
  if (samples.empty()) fail(path, "there are no numbers in it");
  return samples;
}

double parse_number(std::string_view text, std::string_view what) {
  const std::optional<double> value = to_number(trim(text));
  if (value && !std::isnan(*value)) return *value;
  fail(std::string(what), value ? quote(text) + " is not a number" : why_not_a_number(trim(text)));
}

}  // namespace recipe
