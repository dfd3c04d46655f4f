#include <factome/stats/describe.hpp>

#include "support/test.hpp"

TEST_CASE("the summaries behind figures agree with exact values", "[describe]") {
  constexpr double missing = missing_value<>;
  const Matrix<double> values{{1, 2, 6}, {5, missing, 9}, {3, missing, missing}};
  const stats::BoxSummary box = stats::box_summaries(values).front();
  CHECK(gap(Vector<double>::Map(box.data(), 5), Vector<double>{{1.2, 2, 3, 4, 4.8}}) < 1e-12);
  CHECK(gap(stats::relative_to_row_medians(values).col(0), Vector<double>{{-1, -2, 0}}) == 0);
  const Matrix<double> moments = stats::row_means_and_sds(values);
  CHECK(gap(moments.topRows(2), Matrix<double>{{3, std::sqrt(7)}, {7, std::sqrt(8)}}) < 1e-12);
  CHECK(std::isnan(moments(2, 1)));
}
