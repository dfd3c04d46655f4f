#pragma once
#include <array>
#include <charconv>
#include <cstdint>
#include <factome/genome/annotation.hpp>
#include <string_view>
#include <vector>

namespace factome::genome {
namespace detail {

struct Build {
  std::string_view name;
  std::array<std::int32_t, 22> lengths;  ///< Of the autosomes, from the UCSC Genome Browser.
};

inline constexpr std::array<Build, 3> human_builds{{
    {"hg18",
     {247249719, 242951149, 199501827, 191273063, 180857866, 170899992, 158821424, 146274826,
      140273252, 135374737, 134452384, 132349534, 114142980, 106368585, 100338915, 88827254,
      78774742,  76117153,  63811651,  62435964,  46944323,  49691432}},
    {"hg19",
     {249250621, 243199373, 198022430, 191154276, 180915260, 171115067, 159138663, 146364022,
      141213431, 135534747, 135006516, 133851895, 115169878, 107349540, 102531392, 90354753,
      81195210,  78077248,  59128983,  63025520,  48129895,  51304566}},
    {"hg38",
     {248956422, 242193529, 198295559, 190214555, 181538259, 170805979, 159345973, 145138636,
      138394717, 133797422, 135086622, 133275309, 114364328, 107043718, 101991189, 90338345,
      83257441,  80373285,  58617616,  64444167,  46709983,  50818468}},
}};

}  // namespace detail

/// The human builds in which no locus lies beyond the end of its chromosome. For positions from
/// the whole genome that is a single build; for another species, usually none.
[[nodiscard]] inline Names possible_builds(const std::vector<Locus>& loci) {
  std::array<std::int64_t, 22> ends{};
  for (const Locus& locus : loci) {
    std::size_t number = 0;
    const char* const first = locus.chromosome.data();
    if (is_digits(locus.chromosome))
      std::from_chars(first, first + locus.chromosome.size(), number);
    if (number >= 1 && number <= ends.size())
      ends.at(number - 1) = std::max(ends.at(number - 1), locus.end);
  }
  Names builds;
  for (const detail::Build& build : detail::human_builds) {
    if (std::equal(ends.begin(), ends.end(), build.lengths.begin(), std::less_equal()))
      builds.emplace_back(build.name);
  }
  return builds;
}

}  // namespace factome::genome
