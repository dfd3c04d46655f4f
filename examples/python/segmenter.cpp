// A Python module that calls copy number with DLMM's first layer. See docs/embedding.md.
#include <factome/dlmm.hpp>
// pybind11 comes second, because factome must be the first to include the vector intrinsics.
#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using namespace factome;

namespace {

/// Runs on the calling thread only. The exception ends the work, and becomes KeyboardInterrupt.
bool check_signals(Index /*done*/, Index /*total*/) {
  const py::gil_scoped_acquire lock;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  return true;
}

/// `InvalidInput` is a `std::invalid_argument`, which pybind11 turns into ValueError.
py::dict segment(const MatrixView<double>& ratios, const Indices& chromosomes, Index sweeps,
                 int threads) {
  dlmm::Segmentation<double> fit = [&] {
    const py::gil_scoped_release unlocked;
    return dlmm::segment(ratios, chromosomes,
                         {.sweeps = sweeps, .draws = 0, .execution = {threads, check_signals}});
  }();
  for (const std::string& warning : fit.diagnostics.warnings)
    py::module_::import("warnings").attr("warn")(warning);

  // NumPy takes over the memory of a matrix that is moved.
  py::dict result;
  result["loss"] = py::cast(std::move(fit.loss));
  result["normal"] = py::cast(std::move(fit.normal));
  result["gain"] = py::cast(std::move(fit.gain));
  result["level"] = py::cast(std::move(fit.level));
  return result;
}

}  // namespace

// NOLINTNEXTLINE: the macro's insides are not ours.
PYBIND11_MODULE(segmenter, module) {
  // With noconvert, an array that would have to be copied is refused.
  module.def("segment", segment,
             "Probabilities of loss and gain, from float64 log2 ratios in Fortran order.",
             py::arg("ratios").noconvert(), py::arg("chromosomes") = Indices(),
             py::arg("sweeps") = dlmm::Options().sweeps, py::arg("threads") = 0);
}
