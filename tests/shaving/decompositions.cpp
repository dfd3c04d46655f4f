#include <factome/core/gram.hpp>
#include <factome/core/gsvd.hpp>
#include <factome/core/random.hpp>
#include <factome/core/symmetric_eigen.hpp>
#include <map>

#include "shaving/algebra.hpp"
#include "shaving/cohorts.hpp"
#include "support/files.hpp"

namespace {

/// With the given eigenvalues and random eigenvectors.
Matrix<double> with_spectrum(const Vector<double>& values) {
  const Matrix<double> vectors = orthonormalise(Random(1).normals(values.size(), values.size()));
  return times(scale_columns(vectors, values), vectors.transpose());
}

void check_gsvd_definition(const Matrix<double>& a, const Matrix<double>& b, Index rank) {
  const Gsvd parts = gsvd(a, b);
  REQUIRE(parts.theta.size() == rank);
  CHECK(std::is_sorted(parts.theta.data(), parts.theta.data() + rank, std::greater<>()));
  for (const auto& [matrix, values] : {std::pair(a, parts.alpha), std::pair(b, parts.beta)}) {
    const Matrix<double> scaled_left = times(matrix, parts.weights);
    CHECK(distance(times(scaled_left, parts.patterns.transpose()), matrix) < 1e-12 * matrix.norm());
    const Matrix<double> left = scale_columns(scaled_left, values.cwiseInverse());
    CHECK(distance_from_identity(cross(left, left)) < 1e-12);
  }
}

}  // namespace

TEST_CASE("the Gram matrix is right for every shape, on any number of threads",
          "[decompositions]") {
  const auto [rows, columns] =
      GENERATE(std::pair<Index, Index>{1, 1}, std::pair<Index, Index>{63, 6},
               std::pair<Index, Index>{961, 127}, std::pair<Index, Index>{12'000, 13});
  const Matrix<float> narrow = Random(2).normals(rows, columns).cast<float>();
  const Matrix<double> wide = narrow.cast<double>();
  Matrix<double> expected(columns, columns);
  for (Index cell = 0; cell < expected.size(); ++cell) {
    const double* const left = &wide(0, cell % columns);
    expected(cell) =
        static_cast<double>(std::inner_product(left, left + rows, &wide(0, cell / columns), 0.0L));
  }
  CHECK(distance(gram(wide), expected) < 2e-14 * static_cast<double>(rows));
  // With the narrowest vector unit, 240 roundings of 6e-8 add up like a random walk.
  CHECK(distance(gram(narrow), expected) < 1e-6 * static_cast<double>(rows));
  CHECK(distance(gram(narrow, 3), gram(narrow)) == 0);
  CHECK(distance(gram(wide.bottomRows(1)), cross(wide.bottomRows(1), wide.bottomRows(1))) < 1e-14);
}

TEST_CASE("leading eigenpairs are exact for hard spectra at any scale", "[decompositions]") {
  const auto shape =
      GENERATE(as<std::string>{}, "spread", "tied", "clustered", "low rank", "graded", "twins");
  const double scale = GENERATE(1e-30, 1.0, 1e30);
  using Sizes = std::pair<Index, Index>;  // The last two take Lanczos's route.
  const Sizes sizes =
      GENERATE(Sizes{60, 1}, Sizes{60, 20}, Sizes{60, 60}, Sizes{210, 1}, Sizes{210, 9});
  const Index count = sizes.second;
  CAPTURE(shape, scale, sizes.first, count);
  Vector<double> values(sizes.first);
  for (Index place = 0; place < values.size(); ++place) {
    const auto x = static_cast<double>(place);
    const std::map<std::string, double> shapes{
        {"spread", 1 - x / 30},       {"tied", x < 12 ? 1 : 0.5},
        {"clustered", 1 - x * 1e-14}, {"low rank", x < 3 ? 1 / (1 + x) : 0},
        {"graded", std::pow(0.2, x)}, {"twins", 1 / (1 + std::floor(x / 2))}};
    values(place) = scale * shapes.at(shape);
  }
  const Matrix<double> matrix = with_spectrum(values);
  const Eigenpairs pairs = leading_eigen(matrix.triangularView<Eigen::Lower>(), count);
  CHECK(distance(pairs.values, values.head(count)) < 1e-12 * scale);
  CHECK(distance(times(matrix, pairs.vectors), scale_columns(pairs.vectors, pairs.values)) <
        1e-12 * scale);
  CHECK(distance_from_identity(cross(pairs.vectors, pairs.vectors)) < 1e-12);
}

TEST_CASE("large eigenproblems are exact, and the same on any threads", "[decompositions]") {
  const Index count = GENERATE(4, 60);  // By Lanczos's route, and by Householder's.
  const Vector<double> values = Vector<double>::LinSpaced(451, 1, 451).cwiseInverse();
  const Matrix<double> matrix = with_spectrum(values);
  const Eigenpairs pairs = leading_eigen(matrix, count);
  CHECK(distance(pairs.values, values.head(count)) < 1e-12);
  CHECK(distance(times(matrix, pairs.vectors), scale_columns(pairs.vectors, pairs.values)) < 1e-12);
  CHECK(distance(leading_eigen(matrix, count, 3).vectors, pairs.vectors) == 0);
}

TEST_CASE("eigenpairs of empty, zero and diagonal matrices", "[decompositions]") {
  CHECK(symmetric_eigen({}).values.size() == 0);
  CHECK(distance_from_identity(symmetric_eigen(Matrix<double>::Zero(3, 3)).vectors) == 0);
  const Matrix<double> identity = Matrix<double>::Identity(9, 9);
  const Eigenpairs pairs =
      leading_eigen(scale_columns(identity, Vector<double>{{0, 4, 0, 4, 1, 0, 9, 0, 0}}), 3);
  CHECK(distance(pairs.values, Vector<double>{{9, 4, 4}}) < 1e-14);
  CHECK(distance_up_to_order(pairs.vectors, identity.col(6)) < 1e-14);
  CHECK(distance_from_identity(cross(pairs.vectors, pairs.vectors)) < 1e-14);
}

TEST_CASE("a matrix that is not finite has eigenpairs of NaN", "[decompositions]") {
  const Matrix<double> matrix{{0, 0}, {GENERATE(missing_value<>, infinity), 0}};
  const Eigenpairs pairs = symmetric_eigen(matrix);
  CHECK(pairs.values.array().isNaN().count() == 2);
  CHECK(pairs.vectors.array().isNaN().count() == 4);
}

TEST_CASE("eigenvalues that differ only by rounding are found", "[decompositions]") {
  Random random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    const Index size = 2 + random.below(6);
    const Matrix<double> matrix = Matrix<double>::Identity(size, size) +
                                  std::ldexp(1e-17, trial % 8) * random.normals(size, size);
    const Eigenpairs pairs = symmetric_eigen(matrix);
    REQUIRE(distance(pairs.values, Vector<double>::Ones(size)) < 1e-13);
    REQUIRE(distance_from_identity(cross(pairs.vectors, pairs.vectors)) < 1e-13);
  }
}

TEST_CASE("the nearest orthogonal matrix undoes a stretch", "[decompositions]") {
  const Matrix<double> turn = orthonormalise(Random(3).normals(3, 3));
  const auto nearest = [&](double least) {
    return nearest_orthogonal(times(with_spectrum(Vector<double>{{2, 1, least}}), turn));
  };
  CHECK(distance(nearest(1e-5).value_or(Matrix<double>()), turn) < 1e-9);
  CHECK_FALSE(nearest(0));
  CHECK_FALSE(nearest(missing_value<>));
}

TEST_CASE("the GSVD meets its definition at unequal scales and low rank", "[decompositions]") {
  Random random(4);
  const Matrix<double> a = random.normals(40, 7);
  const Matrix<double> b = random.normals(25, 7);
  check_gsvd_definition(a, b, 7);
  check_gsvd_definition(1e9 * a, b, 7);
  check_gsvd_definition(centre_rows(a), centre_rows(b), 6);

  CHECK(distance(gsvd(a, Matrix<double>(0 * b)).alpha, Vector<double>::Ones(7)) == 0);
  CHECK_REFUSED(gsvd(a, random.normals(25, 6)), "a has 7 columns and b has 6");
  CHECK_REFUSED(gsvd(a, Matrix<double>(missing_value<> * b)), "b, or its square, holds NaN");
}

TEST_CASE("the GSVD equals LAPACK's on chromosome 17 of Hyman et al.", "[published]") {
  const bool centred = GENERATE(false, true);
  const auto cohort = cohorts::hyman_17(published("data"));
  const Matrix<double> expected =
      io::read_matrix(
          published(text("reference/shaving/gsvd_hyman17_", centred ? "centred" : "raw", ".tsv")))
          .values;
  const auto prepared = [&](const LabelledMatrix<>& matrix) {
    return centred ? centre_rows(matrix.values) : matrix.values;
  };
  const Gsvd parts = gsvd(prepared(cohort.copy_number), prepared(cohort.expression));
  CHECK(distance(parts.alpha, expected.col(0)) < 1e-10);
  CHECK(distance(parts.beta, expected.col(1)) < 1e-10);
  CHECK(distance(parts.theta, expected.col(2)) < 1e-10);
  CHECK(distance(parts.patterns.transpose(), expected.rightCols(14)) < 1e-8);
}
