#include "app/python/bindings.h"

NB_MODULE(_core, module) {
  namespace nb = nanobind;
  nb::exception<twinray::InputError>(module, "InputError", PyExc_ValueError).doc() = "A bad argument, scene or file.";
  nb::exception<twinray::DeviceError>(module, "DeviceError", PyExc_RuntimeError).doc() =
      "The device is missing, out of memory or has failed.";
  nb::exception<twinray::OutputError>(module, "OutputError", PyExc_OSError).doc() = "A file could not be written.";
  module.def("version", &twinray::version);
  twinray::python::bind_scene(module);
  twinray::python::bind_renderer(module);
}
