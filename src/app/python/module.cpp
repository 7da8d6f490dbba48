#include "app/python/bindings.h"

namespace twinray::python {
namespace {

/// Defines the Python exception for a kind of error. nanobind tries later kinds first, so the base must come first.
template <typename Kind>
nb::object bind_error(nb::module_& module, const char* name, const nb::tuple& bases, const char* help) {
  const std::string full_name = nb::cast<std::string>(module.attr("__name__")) + "." + name;
  const nb::object type = nb::steal(PyErr_NewExceptionWithDoc(full_name.c_str(), help, bases.ptr(), nullptr));
  module.attr(name) = type;
  const auto translate = [](const std::exception_ptr& thrown, void* python_type) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Kind& error) {
      PyErr_SetObject(static_cast<PyObject*>(python_type), text_from(error.what()).ptr());
    }
  };
  nb::register_exception_translator(translate, type.ptr());
  return type;
}

void bind_errors(nb::module_& module) {
  const nb::object any =
      bind_error<Error>(module, "Error", nb::make_tuple(nb::handle(PyExc_Exception)), "Any error of Twinray's own.");
  const auto with = [&](PyObject* builtin) { return nb::make_tuple(any, nb::handle(builtin)); };
  bind_error<InputError>(module, "InputError", with(PyExc_ValueError), "A bad argument, scene or file.");
  bind_error<DeviceError>(module, "DeviceError", with(PyExc_RuntimeError),
                          "The device is missing, out of memory or has failed.");
  bind_error<OutputError>(module, "OutputError", with(PyExc_OSError), "A file could not be written.");
}

}  // namespace
}  // namespace twinray::python

NB_MODULE(_core, module) {
  twinray::check_processor();           // Python gets an ImportError with the message.
  nanobind::set_leak_warnings(false);   // What a daemon thread holds at exit is no leak of ours.
  nanobind::module_::import_("numpy");  // Importing it later would run Python code where a thread cannot be parked.
  module.def("version", &twinray::version, "The release, such as 2.0.0.");
  module.def("pass_names", &twinray::pass_names, "The names that read() and save() take.");
  twinray::python::bind_errors(module);
  twinray::python::bind_calibration(module);
  twinray::python::bind_assets(module);
  twinray::python::bind_scene(module);
  twinray::python::bind_traces(module);
  twinray::python::bind_renderer(module);
  twinray::python::bind_checkpoint(module);
  twinray::python::bind_compare(module);
}
