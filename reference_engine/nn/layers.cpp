#include <cmath>

#include "reference_engine/nn/module.h"

namespace lockstep::reference::nn {
namespace {

using language::taking;

Value yes() { return Value::boolean(true); }
Value no() { return Value::boolean(false); }

/// An argument of a layer's constructor that is kept as an attribute of the same name.
struct Setting {
  const char* name;
  Value fallback = {};  // absent: required
};

/// Calls `Module.__init__`, binds the arguments to the settings and then the `others`, and keeps
/// the settings. Returns the others' values.
Values initialize(Run& run, const Args& args, const std::vector<Setting>& settings,
                  std::initializer_list<std::string_view> others = {}) {
  std::vector<std::string> spelled;
  for (const Setting& setting : settings) {
    spelled.push_back(setting.name + std::string(setting.fallback.is_present() ? "?" : ""));
  }
  std::vector<std::string_view> names(spelled.begin(), spelled.end());
  names.insert(names.end(), others);
  Values values(names.size());
  args.drop(1).bind_into(names, values);
  initialize_module(run, args[0]);
  for (std::size_t i = 0; i < settings.size(); ++i) {
    set(run, args[0], settings[i].name, values[i].or_else(settings[i].fallback));
  }
  return {values.begin() + std::ssize(settings), values.end()};
}

/// A layer without parameters: `torch.<function>(input, **settings)`.
Class& stateless(std::string_view name, const char* function,
                 const std::vector<Setting>& settings = {},
                 void (*check)(Run&, Value layer) = nullptr) {
  return module_subclass(name)
      .method("__init__",
              [settings, check](Run& run, const Args& args) {
                initialize(run, args, settings);
                if (check != nullptr) {
                  check(run, args[0]);
                }
                return Value::none();
              })
      .method("forward", taking(2,
                                [function, settings](Run& run, const Args& args) {
                                  std::vector<language::Keyword> keywords;
                                  for (const Setting& setting : settings) {
                                    keywords.push_back(
                                        {&run.str(setting.name), get(run, args[0], setting.name)});
                                  }
                                  return call(run, torch_member(run, function),
                                              Args{args.positional.subspan(1), keywords});
                                }))
      .lacks("__constants__")
      .type();
}

/// The device and dtype that a layer was asked for.
struct Placement {
  Value device;
  Value dtype;

  Value make(Run& run, const char* factory, Value shape) const {
    return call_torch(run, factory, {shape}, {{"device", device}, {"dtype", dtype}});
  }
  /// An uninitialised parameter, or an empty slot for one.
  void add_parameter(Run& run, Value module, const char* name, Value shape,
                     bool wanted = true) const {
    if (wanted) {
      set(run, module, name, call_torch(run, "nn.Parameter", {make(run, "zeros", shape)}));
    } else {
      call_on(run, module, "register_parameter", {run.str(name), Value::none()});
    }
  }
};

/// Applies `torch.nn.init.<function>` to an attribute, unless it is None.
void reset(Run& run, Value module, const char* name, const std::string& function,
           Named named = {}) {
  if (const Value tensor = get(run, module, name); !tensor.is_none()) {
    call_torch(run, "nn.init." + function, {tensor}, named);
  }
}

ClassBuilder layer(std::string_view name, const Native& build, const Native& reset_parameters,
                   Native forward) {
  return module_subclass(name)
      .method("__init__",
              [build](Run& run, const Args& args) {
                build(run, args);
                call_on(run, args[0], "reset_parameters");
                return Value::none();
              })
      .method("reset_parameters", taking(1, reset_parameters))
      .method("forward", taking(2, std::move(forward)))
      .lacks("__constants__");
}

Value build_linear(Run& run, const Args& args) {
  const Values rest =
      initialize(run, args, {{"in_features"}, {"out_features"}}, {"bias?", "device?", "dtype?"});
  const Placement placement{rest[1], rest[2]};
  const Value outputs = get(run, args[0], "out_features");
  placement.add_parameter(run, args[0], "weight",
                          run.tuple({outputs, get(run, args[0], "in_features")}));
  placement.add_parameter(run, args[0], "bias", outputs, flag(run, rest[0], true));
  return Value::none();
}

Value reset_linear(Run& run, const Args& args) {
  reset(run, args[0], "weight", "kaiming_uniform_", {{"a", Value::real(std::sqrt(5.0))}});
  const double fan_in =
      to_float(run, call_on(run, get(run, args[0], "weight"), "size", {Value::integer(1)}));
  const double bound = fan_in > 0 ? 1 / std::sqrt(fan_in) : 0;
  reset(run, args[0], "bias", "uniform_", {{"a", Value::real(-bound)}, {"b", Value::real(bound)}});
  return Value::none();
}

Value forward_linear(Run& run, const Args& args) {
  return call_torch(run, "nn.functional.linear",
                    {args[1], get(run, args[0], "weight"), get(run, args[0], "bias")});
}

Value reset_affine(Run& run, const Args& args) {
  reset(run, args[0], "weight", "ones_");
  reset(run, args[0], "bias", "zeros_");
  return Value::none();
}

Value build_layer_norm(Run& run, const Args& args) {
  const Value self = args[0];
  const Values rest = initialize(
      run, args, {{"normalized_shape"}, {"eps", Value::real(1e-5)}, {"elementwise_affine", yes()}},
      {"bias?", "device?", "dtype?"});
  const Value given = get(run, self, "normalized_shape");
  const Value shape = run.tuple(given.is_int() ? Values{given} : collect(run, given));
  set(run, self, "normalized_shape", shape);
  const bool affine = truth(run, get(run, self, "elementwise_affine"));
  const Placement placement{rest[1], rest[2]};
  placement.add_parameter(run, self, "weight", shape, affine);
  placement.add_parameter(run, self, "bias", shape, affine && flag(run, rest[0], true));
  return Value::none();
}

Value forward_layer_norm(Run& run, const Args& args) {
  const auto own = [&](const char* name) { return get(run, args[0], name); };
  return call_torch(run, "nn.functional.layer_norm",
                    {args[1], own("normalized_shape"), own("weight"), own("bias"), own("eps")});
}

Value build_batch_norm(Run& run, const Args& args) {
  const Value self = args[0];
  const Values rest = initialize(run, args,
                                 {{"num_features"},
                                  {"eps", Value::real(1e-5)},
                                  {"momentum", Value::real(0.1)},
                                  {"affine", yes()},
                                  {"track_running_stats", yes()}},
                                 {"device?", "dtype?"});
  const Placement placement{rest[0], rest[1]};
  const Value size = get(run, self, "num_features");
  for (const char* name : {"weight", "bias"}) {
    placement.add_parameter(run, self, name, size, truth(run, get(run, self, "affine")));
  }
  const auto add_buffer = [&](const char* name, const Placement& where, const char* factory,
                              Value shape) {
    const bool tracks = truth(run, get(run, self, "track_running_stats"));
    call_on(run, self, "register_buffer",
            {run.str(name), tracks ? where.make(run, factory, shape) : Value::none()});
  };
  add_buffer("running_mean", placement, "zeros", size);
  add_buffer("running_var", placement, "ones", size);
  add_buffer("num_batches_tracked", {rest[0], torch_member(run, "int64")}, "zeros", run.tuple({}));
  return Value::none();
}

Value reset_running_stats(Run& run, const Args& args) {
  reset(run, args[0], "running_mean", "zeros_");
  reset(run, args[0], "running_var", "ones_");
  reset(run, args[0], "num_batches_tracked", "zeros_");
  return Value::none();
}

Value reset_batch_norm(Run& run, const Args& args) {
  call_on(run, args[0], "reset_running_stats");
  return reset_affine(run, args);
}

Native forward_batch_norm(std::int64_t fewest_dims, std::int64_t most_dims) {
  return [fewest_dims, most_dims](Run& run, const Args& args) {
    const auto own = [&](const char* name) { return get(run, args[0], name); };
    const std::int64_t dims = to_index(run, call_on(run, args[1], "dim"));
    if (dims < fewest_dims || dims > most_dims) {
      raise(Error::kValueError, "the input has the wrong number of dimensions");
    }
    const bool training = truth(run, own("training"));
    const bool tracks = truth(run, own("track_running_stats"));
    Value momentum = own("momentum").is_none() ? Value::real(0) : own("momentum");
    if (const Value batches = own("num_batches_tracked");
        training && tracks && !batches.is_none()) {
      call_on(run, batches, "add_", {Value::integer(1)});
      momentum = own("momentum").is_none() ? Value::real(1 / to_float(run, batches)) : momentum;
    }
    const auto statistic = [&](const char* name) {
      return !training || tracks ? own(name) : Value::none();
    };
    const bool from_batch =
        training || (own("running_mean").is_none() && own("running_var").is_none());
    return call_torch(run, "nn.functional.batch_norm",
                      {args[1], statistic("running_mean"), statistic("running_var"), own("weight"),
                       own("bias"), Value::boolean(from_batch), momentum, own("eps")});
  };
}

Class& batch_norm(std::string_view name, std::int64_t fewest_dims, std::int64_t most_dims) {
  return layer(name, build_batch_norm, reset_batch_norm, forward_batch_norm(fewest_dims, most_dims))
      .method("reset_running_stats", taking(1, reset_running_stats))
      .lacks("_check_input_dim")
      .type();
}

Value build_embedding(Run& run, const Args& args) {
  const Value self = args[0];
  const Values rest =
      initialize(run, args, {{"num_embeddings"}, {"embedding_dim"}}, {"*device?", "*dtype?"});
  for (const Setting& fixed : {Setting{"padding_idx", Value::none()},
                               {"max_norm", Value::none()},
                               {"norm_type", Value::real(2)},
                               {"scale_grad_by_freq", no()},
                               {"sparse", no()}}) {
    set(run, self, fixed.name, fixed.fallback);
  }
  const Value shape =
      run.tuple({get(run, self, "num_embeddings"), get(run, self, "embedding_dim")});
  Placement{rest[0], rest[1]}.add_parameter(run, self, "weight", shape);
  return Value::none();
}

Value reset_embedding(Run& run, const Args& args) {
  reset(run, args[0], "weight", "normal_");
  return Value::none();
}

Value forward_embedding(Run& run, const Args& args) {
  if (!get(run, args[0], "padding_idx").is_none() || !get(run, args[0], "max_norm").is_none()) {
    language::unsupported("an Embedding with padding_idx or max_norm");
  }
  return call_torch(run, "nn.functional.embedding", {args[1], get(run, args[0], "weight")});
}

Class& make_identity() {
  return module_subclass("linear.Identity")
      .method("__init__",
              [](Run& run, const Args& args) {
                initialize_module(run, args[0]);
                return Value::none();
              })
      .method("forward", taking(2, [](Run&, const Args& args) { return args[1]; }))
      .type();
}

Class& make_dropout() {
  return module_subclass("dropout.Dropout")
      .method("__init__",
              [](Run& run, const Args& args) {
                initialize(run, args, {{"p", Value::real(0.5)}, {"inplace", no()}});
                if (const double p = to_float(run, get(run, args[0], "p")); p < 0 || p > 1) {
                  raise(Error::kValueError, "dropout probability has to be between 0 and 1");
                }
                return Value::none();
              })
      .method("forward",
              taking(2,
                     [](Run& run, const Args& args) {
                       const auto own = [&](const char* name) { return get(run, args[0], name); };
                       return call_torch(run, "nn.functional.dropout",
                                         {args[1], own("p"), own("training"), own("inplace")});
                     }))
      .lacks("__constants__")
      .type();
}

void check_hardtanh(Run& run, Value layer) {
  if (to_float(run, get(run, layer, "max_val")) <= to_float(run, get(run, layer, "min_val"))) {
    raise(Error::kAssertionError, "max_val must be greater than min_val");
  }
}

Class& make_mse_loss() {
  return module_subclass("loss.MSELoss")
      .method("__init__",
              [mean = Value(Shared::str("mean"))](Run& run, const Args& args) {
                Args{args.positional}.expect(1, 1);
                initialize(run, args, {{"reduction", mean}});
                return Value::none();
              })
      .method("forward", taking(3,
                                [](Run& run, const Args& args) {
                                  return call_torch(
                                      run, "nn.functional.mse_loss", {args[1], args[2]},
                                      {{"reduction", get(run, args[0], "reduction")}});
                                }))
      .lacks("__constants__")
      .type();
}

}  // namespace

void install_layers(ModuleBuilder& nn) {
  const Setting in_place{"inplace", no()};
  nn.type(layer("linear.Linear", build_linear, reset_linear, forward_linear).type())
      .type(layer("normalization.LayerNorm", build_layer_norm, reset_affine, forward_layer_norm)
                .type())
      .type(batch_norm("batchnorm.BatchNorm1d", 2, 3))
      .type(batch_norm("batchnorm.BatchNorm2d", 4, 4))
      .type(layer("sparse.Embedding", build_embedding, reset_embedding, forward_embedding)
                .lacks("_fill_padding_idx_with_zero from_pretrained")
                .type())
      .type(make_identity())
      .type(make_dropout())
      .type(make_mse_loss())
      .type(stateless("activation.ReLU", "nn.functional.relu", {in_place}))
      .type(stateless("activation.SiLU", "nn.functional.silu", {in_place}))
      .type(stateless("activation.Tanh", "tanh"))
      .type(stateless("activation.Sigmoid", "sigmoid"))
      .type(stateless("activation.GELU", "nn.functional.gelu",
                      {{"approximate", Shared::str("none")}}))
      .type(stateless("activation.LeakyReLU", "nn.functional.leaky_relu",
                      {{"negative_slope", Value::real(0.01)}, in_place}))
      .type(stateless("activation.Hardtanh", "nn.functional.hardtanh",
                      {{"min_val", Value::real(-1)}, {"max_val", Value::real(1)}, in_place},
                      check_hardtanh))
      .type(stateless("activation.Softplus", "nn.functional.softplus",
                      {{"beta", Value::real(1)}, {"threshold", Value::real(20)}}))
      .type(stateless("activation.Softmax", "nn.functional.softmax", {{"dim"}}))
      .type(stateless("activation.LogSoftmax", "nn.functional.log_softmax", {{"dim"}}))
      .type(stateless("flatten.Flatten", "flatten",
                      {{"start_dim", Value::integer(1)}, {"end_dim", Value::integer(-1)}}));
}

}  // namespace lockstep::reference::nn
