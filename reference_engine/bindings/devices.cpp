#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"

// `torch.device`, and moving tensors between devices.
namespace lockstep::reference {
namespace {

using language::Record;
using language::Shared;
using language::Str;

constexpr std::array kDevices = {Device::kCpu, Device::kLazy, Device::kCuda};

/// A Record of its type, index, `str` and `repr`.
Class& device_class() {
  static Class& type =
      ClassBuilder("torch.device")
          .field("type", 0)
          .field("index", 1)
          .method("__str__", [](Run&, const PyArgs& args) { return expect<Record>(args[0])[2]; })
          .method("__repr__", [](Run&, const PyArgs& args) { return expect<Record>(args[0])[3]; })
          .type();
  return type;
}

/// There is one object for each name, so equal devices are identical. Absent for an unknown name.
Value device_object(std::string_view name) {
  static const Values kObjects = [] {
    Values objects;
    const auto add = [&](Device device, bool has_index) {
      const std::string type(name_of(device));
      objects.emplace_back(Shared::make<Record>(
          device_class(),
          Values{Shared::str(type), has_index ? Value::integer(0) : Value::none(),
                 Shared::str(type + (has_index ? ":0" : "")),
                 Shared::str("device(type='" + type + (has_index ? "', index=0)" : "')"))}));
    };
    for (const Device device : kDevices) add(device, false);
    for (const Device device : std::span(kDevices).subspan(1)) add(device, true);
    return objects;
  }();
  for (const Value object : kObjects) {
    if (expect<Str>(expect<Record>(object)[2]).text() == name) return object;
  }
  return {};
}

Value as_device_object(Value value) {
  const auto* name = value.as<Str>();
  if (name == nullptr) return has_type(value, device_class()) ? value : Value();
  const Value object = device_object(name->text());
  if (object.is_absent()) language::unsupported("the device " + name->text());
  return object;
}

Value construct_device(Run& /*run*/, const PyArgs& args) {
  const auto [cls, name] = args.bind({"cls", "type"});
  const Value object = as_device_object(name);
  if (object.is_absent()) language::refuse_argument(name);
  return object;
}

/// `Tensor.to`, in its forms with a device, a dtype or another tensor.
Value convert(Run& run, const PyArgs& args) {
  const Tensor self = expect_tensor(args[0]);
  std::optional<DType> dtype;
  std::optional<Device> device;
  std::size_t next = 1;
  if (const Tensor other = tensor_of(args[next])) {
    dtype = other.dtype();
    device = other.device();
    ++next;
  } else {
    device = device_of(args[next]);
    if (device || args[next].is_none()) ++next;
    dtype = dtype_of(args[next]);
    if (dtype) ++next;
  }
  const auto [non_blocking, copy, named_device, named_dtype, format] =
      args.drop(next).bind({"non_blocking?", "copy?", "*device?", "*dtype?", "*memory_format?"});
  if (non_blocking.is_present() && !non_blocking.is_bool()) language::refuse_argument(non_blocking);
  if (!dtype) dtype = optional_dtype(named_dtype).value_or(self.dtype());
  if (!device) device = device_or(named_device, self.device());
  if (device == self.device()) {
    return call_operator(
        run, "to",
        {args[0], dtype_value(*dtype), Value::boolean(false),
         Value::boolean(flag_or(run, copy, false)), format.or_else(Value::none())});
  }
  if (format.is_given()) refuse("a move between devices with a memory format");
  return wrap(run, op("_to_copy", {self, *dtype, {}, device_argument(*device)}));
}

void install_members(Device device) {
  const std::string name(name_of(device));
  tensor_property("is_" + name, [device](Run&, const PyArgs& args) {
    return Value::boolean(expect_tensor(args[0]).device() == device);
  });
  tensor_method(name, [device](Run& run, const PyArgs& args) {
    args.expect(1, 1);
    return wrap(run, to_device(expect_tensor(args[0]), device));
  });
}

}  // namespace

Value device_value(Device device) {
  static const Values kValues = {device_object("cpu"), device_object("lazy:0"),
                                 device_object("cuda:0")};
  return kValues[static_cast<std::size_t>(device)];
}

std::optional<Device> device_of(Value value) {
  const Value object = as_device_object(value);
  if (object.is_absent()) return std::nullopt;
  return device_named(expect<Str>(expect<Record>(object)[0]).text());
}

Device device_or(Value value, Device fallback) {
  if (!value.is_given()) return fallback;
  const std::optional<Device> device = device_of(value);
  if (!device) language::refuse_argument(value);
  return *device;
}

void install_devices(Library& library) {
  library.module("torch").type(ClassBuilder(device_class()).constructor(construct_device).type());
  library.module("torch.cuda").function("is_available", [](Run& run, const PyArgs&) {
    return Value::boolean(runtime_of(run).options().gpu != nullptr);
  });
  tensor_property("device", [](Run&, const PyArgs& args) {
    return device_value(expect_tensor(args[0]).device());
  });
  tensor_method("to", convert);
  install_members(Device::kCpu);
  install_members(Device::kCuda);
}

}  // namespace lockstep::reference
