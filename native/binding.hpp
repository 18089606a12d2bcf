// What every kernel needs to meet Python.
#pragma once

#include <nanobind/nanobind.h>

#include "supervision.hpp"

namespace sprague {

namespace nb = nanobind;

// A pulse that takes the GIL, lets Python handle signals and calls report(fraction).
// The caller keeps `report` alive.
inline Pulse python_pulse(nb::handle report) {
  return Pulse([report](double fraction_done) {
    nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    report(fraction_done);
  });
}

void bind_quotients(nb::module_& module);

}  // namespace sprague
