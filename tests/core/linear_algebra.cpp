#include <Eigen/Cholesky>
#include <factome/core/cholesky.hpp>
#include <factome/core/gram.hpp>
#include <factome/core/random.hpp>
#include <factome/core/subspace.hpp>
#include <factome/core/thin_product.hpp>

#include "support/test.hpp"

namespace {

Matrix<double> positive_definite(Index size, Random& random) {
  const Matrix<double> root = random.normals(size + 3, size);
  return root.transpose() * root;
}

}  // namespace

TEST_CASE("thin products equal Eigen's general product", "[linear algebra]") {
  Random random(1);
  const Index rows = GENERATE(1, 37, 5000);
  const Index thin = GENERATE(0, 1, 2, 5);
  const Matrix<double> wide = random.normals(rows, 41);
  const Matrix<double> right = random.normals(41, thin);
  const Matrix<double> left = random.normals(rows, thin);
  CHECK(times_thin(wide, right).isApprox(wide * right, 1e-13));
  CHECK(transpose_times_thin(wide, left).isApprox(wide.transpose() * left, 1e-13));
}

TEST_CASE("inner products add up for every shape of block", "[linear algebra]") {
  Random random(2);
  const Matrix<double> left = random.normals(56, GENERATE(range(1, 8)));
  const Matrix<double> right = random.normals(48, GENERATE(range(1, 8)));
  Matrix<double> sum = Matrix<double>::Ones(left.cols(), right.cols());
  add_thin_products(left.topRows(48), right, sum);
  CHECK(gap(sum.array() - 1, left.topRows(48).transpose() * right) < 1e-13);
}

TEST_CASE("the Gram matrix is Eigen's product, and the same on any threads", "[linear algebra]") {
  const Matrix<double> tall = Random(3).normals(GENERATE(700, 4001), 130);
  const Matrix<double> product = gram(tall);
  CHECK(gap(product, tall.transpose() * tall) < 1e-10);
  CHECK(gram(tall, 3) == product);
}

TEST_CASE("a batch of Cholesky factors solves as Eigen does one by one", "[linear algebra]") {
  Random random(3);
  const Index size = GENERATE(1, 2, 6, 15);
  const Matrix<double> targets = random.normals(11, size);
  Matrix<double> flattened(11, size * size);
  Matrix<double> expected(11, size);
  for (Index row = 0; row < 11; ++row) {
    const Matrix<double> matrix = positive_definite(size, random);
    flattened.row(row) = matrix.reshaped();
    expected.row(row) = matrix.llt().solve(Vector<double>(targets.row(row)));
  }
  Matrix<double> solved = targets;
  CholeskyBatch(flattened, size, 1e-10).solve_in_place(solved);
  CHECK(gap(solved, expected) < 1e-11);

  solved = targets;
  CholeskyBatch(0 * flattened, size, 0.5).solve_in_place(solved);
  CHECK(gap(solved, 2 * targets) < 1e-14);
}

TEST_CASE("the inverse Cholesky factor inverts", "[linear algebra]") {
  Random random(4);
  const Index size = GENERATE(1, 2, 7);
  const Matrix<double> matrix = positive_definite(size, random);
  const Matrix<double> factor = inverse_cholesky_factor(matrix.triangularView<Eigen::Lower>());
  CHECK(factor.isUpperTriangular());
  CHECK(gap(factor * factor.transpose() * matrix, Matrix<double>::Identity(size, size)) < 1e-12);
}

TEST_CASE("an orthogonal completion starts with the direction", "[linear algebra]") {
  const auto direction = GENERATE(Vector<double>{{-2.0}}, Vector<double>{{3.0, 0.0}},
                                  Vector<double>{{-1.0, 2.0, 0.5}});
  const Matrix<double> basis = orthogonal_completion(direction);
  CHECK(gap(basis.col(0), direction.normalized()) < 1e-15);
  CHECK(basis.isUnitary(1e-14));
  CHECK(orthogonal_completion(Vector<double>::Zero(2)).isIdentity());
}

TEST_CASE("subspace iteration finds planted eigenvectors, and drops what lacks rank",
          "[linear algebra]") {
  Random random(5);
  const Matrix<double> vectors = orthonormalise(random.normals(30, 4));
  REQUIRE(vectors.isUnitary(1e-13));
  const Matrix<double> matrix =
      vectors * Vector<double>{{9.0, 7.0, 1.0, 0.5}}.asDiagonal() * vectors.transpose();
  const auto multiply = [&](const Matrix<double>& basis) -> Matrix<double> {
    return matrix * basis;
  };
  const Matrix<double> basis = dominant_subspace(multiply, random.normals(30, 2), 1e-14);
  CHECK(gap(basis * basis.transpose(), vectors.leftCols(2) * vectors.leftCols(2).transpose()) <
        1e-6);
  CHECK(dominant_subspace(multiply, random.normals(30, 5), 1e-6).col(4).isZero(0));
}
