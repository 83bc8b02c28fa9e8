#include <algorithm>
#include <map>

#include "reference_engine/bindings/native_dispatch.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/dispatch/layers.h"
#include "reference_engine/operators/table.h"

// `torch.ops.aten`, and the `__torch_dispatch__` layer, which speaks in those operators.
namespace lockstep::reference {
namespace {

using language::Record;
using language::Shared;
using language::Str;

constexpr language::Key kProtocol = "__torch_dispatch__";
constexpr std::string_view kItem = "_local_scalar_dense";

Str& mode_key() {
  static Str& key = Shared::str("torch dispatch modes");
  return key;
}

/// The objects of `torch.ops.aten`. An overload is a Record of its place in the table and its
/// names; a packet is a Record of its name, with its overloads as attributes.
struct AtenObjects {
  Class* overload_class = nullptr;
  Class* packet_class = nullptr;
  std::map<const Operator*, Value> overloads;
  std::map<std::string_view, Value> packets;
};
const AtenObjects& aten();

const Operator& operator_of(Value overload) {
  return all_operators()[expect_record(overload, *aten().overload_class)[0].as_int()];
}

Value call_aten(Run& run, std::span<const Operator* const> overloads, const PyArgs& given) {
  BoundCall call = bind_call(run, overloads, given);
  Runtime& runtime = runtime_of(run);
  if (runtime.lazy_bugs.views_from_subclasses_fail && runtime.modes.below_autograd &&
      call.op->effect == Effect::kView && call.op->differentiable) {
    const Tensor self = call.args[0].tensor();
    require(self.device() != Device::kLazy || self->python_dispatch,
            "internal error: {} reached the lazy device without being functionalized",
            call.op->name);
  }
  const Tensors results = runtime.call(*call.op, std::move(call.args));
  if (call.op->name == kItem) return to_value(results.front().read().front());
  if (call.op->schema.returns_list) return run.list(wrap_all(run, results));
  return results.size() == 1 ? wrap(run, results.front()) : run.tuple(wrap_all(run, results));
}

Native text_field(std::size_t index, std::string prefix = "") {
  return [index, prefix = std::move(prefix)](Run& run, const PyArgs& args) -> Value {
    return run.str(prefix + expect<Str>(expect<Record>(args[0])[index]).text());
  };
}

Class& make_overload_class() {
  return ClassBuilder("torch._ops.OpOverload")
      .field("__name__", 1)
      .field("_opname", 2)
      .field("_overloadname", 3)
      .field("is_view", 4)
      .constant("namespace", Shared::str("aten"))
      .method("__str__", text_field(1, "aten."))
      .method("name",
              [](Run& run, const PyArgs& args) -> Value {
                return run.str("aten::" + operator_of(args[0]).name);
              })
      .property("overloadpacket",
                [](Run&, const PyArgs& args) {
                  return aten().packets.at(operator_of(args[0]).schema.name);
                })
      .property("_overloadpacket",
                [](Run& run, const PyArgs& args) {
                  return get_attribute(run, args[0], "overloadpacket");
                })
      .method("__call__", guarded([](Run& run, const PyArgs& args) {
                const Value overridden = try_overrides(run, args[0], args.drop(1));
                if (overridden.is_present()) return overridden;
                const Operator* op = &operator_of(args[0]);
                return call_aten(run, {&op, 1}, args.drop(1));
              }))
      .type();
}

Class& make_packet_class() {
  return ClassBuilder("torch._ops.OpOverloadPacket")
      .field("__name__", 0)
      .method("__str__", text_field(0, "aten."))
      .method("__call__", guarded([](Run& run, const PyArgs& args) {
                const Value overridden = try_overrides(run, args[0], args.drop(1));
                if (overridden.is_present()) return overridden;
                const Record& packet = expect_record(args[0], *aten().packet_class);
                return call_aten(run, *find_overloads(expect<Str>(packet[0]).text()), args.drop(1));
              }))
      .type();
}

const AtenObjects& aten() {
  static const AtenObjects kObjects = [] {
    AtenObjects objects{&make_overload_class(), &make_packet_class()};
    for (const Operator& op : all_operators()) {
      const std::string& name = op.schema.name;
      const std::string overload = op.schema.overload.empty() ? "default" : op.schema.overload;
      const Value object = Shared::make<Record>(
          *objects.overload_class,
          Values{Value::count(objects.overloads.size()), Shared::str(name + "." + overload),
                 Shared::str(name), Shared::str(overload),
                 Value::boolean(op.effect == Effect::kView && op.tracks_view)});
      objects.overloads[&op] = object;
      Value& packet = objects.packets[name];
      if (packet.is_absent())
        packet = Shared::make<Record>(*objects.packet_class, Values{Shared::str(name)});
      Shared::define(*packet.object(), overload, object);
    }
    return objects;
  }();
  return kObjects;
}

Value to_python(Run& run, const Arg& arg, ParameterType type) {
  if (arg.is_none()) return Value::none();
  if (arg.is_tensor()) return wrap(run, arg.tensor());
  if (arg.is_scalar()) return to_value(arg.scalar());
  if (arg.is_integers()) return run.list(to_values(arg.integers()));
  if (arg.is_tensors()) return run.list(wrap_all(run, arg.tensors()));
  if (arg.is_dtype()) return dtype_value(arg.dtype());
  if (type == ParameterType::kDevice) return device_value(*device_named(arg.text()));
  return type == ParameterType::kString ? run.str(arg.text()) : named_constant(arg.text());
}

class Dispatcher final : public PythonDispatch {
 public:
  explicit Dispatcher(Run& run) : run_(run) {}

  [[nodiscard]] Run& run() const { return run_; }
  [[nodiscard]] bool has_mode() const override { return modes().top().is_present(); }

  Tensors dispatch(const Operator& op, const Args& args) override {
    const Run::Nested nested(run_);
    const Values overriders =
        overriding_arguments(wrap_all(run_, tensors_in(args)),
                             [](Value value) { return tensor_of(value)->python_dispatch; });
    if (!has_mode()) {
      const Value first = find_member(run_, type_of(overriders.front()), kProtocol);
      if (const auto* native = first.as<NativeDispatch>())
        return (*native)({runtime_of(run_), op, args});
    }
    const auto [positional, keywords] = python_arguments(op, args);
    const std::array<Value, 4> arguments{aten().overloads.at(&op), types_of(run_, overriders),
                                         positional, keywords};
    if (!has_mode())
      return results_of(op, args, ask_overriders(run_, overriders, kProtocol, arguments));
    return results_of(op, args, modes().without_top([&](Value mode) {
      return ask_overriders(run_, {mode}, kProtocol, arguments);
    }));
  }

 private:
  [[nodiscard]] ModeStack modes() const { return {run_, mode_key()}; }

  /// As PyTorch passes them: without keywords, or trailing arguments, that have their defaults.
  std::pair<Value, Value> python_arguments(const Operator& op, const Args& args) {
    Values positional;
    std::size_t needed = 0;
    language::Dict& keywords = run_.dict();
    for (std::size_t i = 0; i < args.size(); ++i) {
      const Parameter& parameter = op.schema.parameters[i];
      const bool is_default = parameter.fallback && parameter.fallback->identical(args[i]);
      if (!parameter.keyword_only) {
        positional.push_back(to_python(run_, args[i], parameter.type));
        if (!is_default) needed = positional.size();
      } else if (!is_default) {
        run_.heap().store(keywords, run_.str(parameter.name),
                          to_python(run_, args[i], parameter.type));
      }
    }
    positional.resize(needed);
    return {run_.tuple(std::move(positional)), keywords};
  }

  Tensors results_of(const Operator& op, const Args& args, Value result) {
    if (op.name == kItem && result.is_number()) {
      const Scalar value = to_scalar(result);
      const DType dtype = value.is_floating() ? DType::kFloat64
                          : result.is_bool()  ? DType::kBool
                                              : DType::kInt64;
      return {runtime_of(run_).from_elements({}, dtype, {value})};
    }
    Tensors results = expect_tensors(run_, result);
    const std::size_t expected = op.schema.returns_list
                                     ? op.infer({runtime_of(run_), op, args}).size()
                                     : std::max<std::size_t>(op.schema.results.size(), 1);
    if (results.size() != expected || std::ranges::count(results, Tensor()) > 0) {
      refuse("__torch_dispatch__ returning other results than {} has", op.name);
    }
    return results;
  }

  Run& run_;
};

/// `return_and_correct_aliasing(func, args, kwargs, out)`: makes the wrappers alias as plain
/// tensors would.
Value correct_aliasing(Run& run, const PyArgs& given) {
  const auto [function, positional, keywords, out] = given.bind({"func", "args", "kwargs", "out"});
  const Operator* op = &operator_of(function);
  if (op->effect == Effect::kFresh || !op->tracks_view) return out;
  if (op->effect == Effect::kComposite) refuse("return_and_correct_aliasing for {}", op->name);

  const Values arguments = collect(run, positional);
  if (op->effect == Effect::kView) {
    const Tensor self = expect_tensor(PyArgs{arguments}[0]);
    for (const Tensor view : expect_tensors(run, out)) {
      if (!view) language::refuse_argument(out);
      if (&view->object->type() != &self->object->type()) {
        raise(Error::kAssertionError, "a view must have the type of its input");
      }
      view->storage = self->storage;
    }
    return out;
  }
  std::vector<language::Keyword> named;
  if (keywords.is_given()) {
    for (const auto& entry : run.heap().entries(expect<language::Dict>(keywords))) {
      named.push_back({&expect<Str>(entry.key), entry.value});
    }
  }
  const BoundCall call = bind_call(run, {&op, 1}, {arguments, named});
  if (op->effect == Effect::kInPlaceView) execute({runtime_of(run), *op, call.args});
  const Values written = wrap_all(run, op->written(call.args));
  return written.size() == 1 ? written.front() : run.tuple(written);
}

}  // namespace

bool defines_torch_dispatch(Run& run, const Class& type) {
  return !find_member(run, type, kProtocol).is(Shared::members(tensor_class()).find(kProtocol));
}

std::unique_ptr<PythonDispatch> make_python_dispatch(Run& run) {
  return std::make_unique<Dispatcher>(run);
}

Run& run_of(Runtime& runtime) { return dynamic_cast<Dispatcher&>(*runtime.python).run(); }

void install_torch_dispatch(Library& library) {
  language::ModuleBuilder operators = library.module("torch.ops.aten");
  for (const auto& [name, packet] : aten().packets) {
    if (find_overloads(name)->front()->exposure != kInternal) operators.constant(name, packet);
  }
  library.module("torch._ops").type(*aten().overload_class).type(*aten().packet_class);

  ClassBuilder(tensor_class()).static_method(kProtocol.text(), [](Run&, const PyArgs&) -> Value {
    language::unsupported("calling Tensor.__torch_dispatch__");
  });
  ClassBuilder mode("torch.utils._python_dispatch.TorchDispatchMode");
  ModeStack::make_context_manager(mode, mode_key());
  library.module("torch.utils._python_dispatch")
      .type(mode.type())
      .function("return_and_correct_aliasing", guarded(correct_aliasing))
      .function("is_traceable_wrapper_subclass", [](Run& run, const PyArgs& args) {
        const auto has = [&](const char* name) {
          return find_member(run, type_of(args[0]), name).is_present();
        };
        return Value::boolean(tensor_of(args[0]) && has("__tensor_flatten__") &&
                              has("__tensor_unflatten__"));
      });
}

}  // namespace lockstep::reference
