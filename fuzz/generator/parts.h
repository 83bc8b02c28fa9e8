#pragma once

// What several families build on.

#include <functional>
#include <string>
#include <vector>

#include "fuzz/generator/writer.h"

namespace lockstep::fuzz {

bool is_numeric(const Operand& tensor);
bool is_float(const Operand& tensor);
bool has_dimensions(const Operand& tensor);
/// Whether autograd allows a write in grad mode.
bool is_writable(const Operand& tensor);
bool requires_grad(const Operand& tensor);
/// Accepts floats of these sizes.
Filter shaped(const Sizes& sizes);

inline constexpr std::string_view kInputNames = "batch features signal sample";

/// Makes a variable at top level and passes it to the compiled function.
void add_input(Writer& w, const std::string& value, std::string_view names = kInputNames);
/// Passes a variable that is already there.
void pass_input(Writer& w, const std::string& variable);
/// One of the arguments of this kind, to be read or replaced. If there is none the piece fails.
Argument& pick_argument(Writer& w, Kind kind = Kind::kTensor);
/// One of the last call's tensors.
Operand pick_result(Writer& w, const Filter& filter = {});
/// Makes a global that functions may use.
std::string share(Writer& w, std::string_view names, const std::string& value, Kind kind);
/// A tensor that requires grad, if need be by way of a new parameter.
Operand differentiable(Writer& w);
/// `torch.nn.Parameter(...)`, perhaps of a subclass.
std::string new_parameter(Writer& w, const Sizes& sizes);

/// `def name(parameters):` and the body.
std::string definition(const std::string& name, const std::vector<Argument>& parameters,
                       const std::string& body);
/// An expression of `like`'s shape that ends a function: it takes in what is still unused.
std::string conclusion(Writer& w, const Operand& like);
/// A few pieces and a `return`, for a function whose tensor parameter is `input`.
void write_transform(Writer& w, const std::string& input);

/// Defines a module's class, makes an instance and returns its name. `forward` is given `self`
/// and returns the method's definition.
std::string make_module(Writer& w, std::string_view class_names, std::string_view names,
                        const std::function<std::string(const Argument& self)>& forward);
/// A module that can be called from here with one tensor of the program's shape.
std::string need_layer(Writer& w);
void call_layer(Writer& w, const std::string& layer);
/// A module whose attributes can be changed from here: a layer, `self`, or a hook's `module`.
std::string need_module(Writer& w);
void make_object(Writer& w);

/// Backward from all of the last call's results that have a gradient.
void write_backward(Writer& w);

/// These two are the subclass family's.
void make_wrapper(Writer& w);
std::string instance_of(Writer& w, const Variable& type, const std::string& tensor);

}  // namespace lockstep::fuzz
