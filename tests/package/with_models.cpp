#include <factome/farms/fit.hpp>

int main() try {
  // Three probes that agree exactly.
  const Eigen::MatrixXd logs{{1, 2, 3, 4, 5, 6}, {2, 3, 4, 5, 6, 7}, {0, 1, 2, 3, 4, 5}};
  return factome::farms::fit_set(logs).sets[0].call == factome::farms::Call::informative ? 0 : 1;
} catch (...) {
  return 2;
}
