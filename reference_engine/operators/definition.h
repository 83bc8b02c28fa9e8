#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "reference_engine/autograd/operator_node.h"
#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/functions.h"

/// What a family's file needs to define its operators.
namespace lockstep::reference {

/// The keyword arguments that every factory takes.
inline constexpr std::string_view kFactoryOptions =
    "ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None";

/// Fills in one Operator. `in_place` and `out` copy what was set before them, so they come last.
class Definition {
 public:
  Definition(std::deque<Operator>& table, Operator& op) : table_(table), op_(op) {}

  Definition& exposed(unsigned exposure);
  Definition& check(Operator::Check check);
  Definition& rule(Operator::Rule rule);
  Definition& rule(Operator::MultiRule rule);
  Definition& kernel(Operator::Kernel kernel);
  Definition& kernel(Operator::MultiKernel kernel);
  Definition& device_kernel(Operator::DeviceKernel kernel);
  /// The results are views of `self` with these layouts.
  Definition& view(Operator::Rule rule);
  Definition& view(Operator::MultiRule rule);
  Definition& composite(Operator::Body body);
  Definition& composite(Operator::MultiBody body);
  /// `body` changes the layout or the storage of `self`.
  Definition& changes_metadata(Operator::Body body);
  /// Supplies rule and kernel from a scalar function.
  Definition& pointwise(const Pointwise& function);

  Definition& derivative(Operator::Derivative derivative, Saves saves = Saves::kNothing);
  Definition& not_differentiable();
  Definition& random();
  Definition& checks_data();
  Definition& untracked();
  Definition& ignores_self_data();
  Definition& autocast(Autocast policy);

  /// Derives `name_`, or the given full name. It is a method unless told otherwise.
  Definition& in_place(unsigned exposure = kMethod, std::string_view name = {});
  /// Derives the form with `out=`: the overload `out` or `OVERLOAD_out`, unless it is named.
  Definition& out(OutDType dtype, std::string_view overload = {});

 private:
  Operator& derive(Effect effect);

  std::deque<Operator>& table_;
  Operator& op_;
};

class Family {
 public:
  Family(std::deque<Operator>& table, std::string_view name) : table_(table), name_(name) {}

  /// In `schema`, the word OPTIONS stands for kFactoryOptions.
  Definition add(std::string_view schema);
  /// Gives all overloads of `original`, and of its in-place form, a second name.
  void alias(std::string_view name, std::string_view original);

 private:
  std::deque<Operator>& table_;
  std::string_view name_;
};

void define_unary(Family family);
void define_binary(Family family);
void define_comparisons(Family family);
void define_activations(Family family);
void define_reductions(Family family);
void define_scans(Family family);
void define_products(Family family);
void define_views(Family family);
void define_reshapes(Family family);
void define_copies(Family family);
void define_joins(Family family);
void define_indexing(Family family);
void define_scatters(Family family);
void define_factories(Family family);
void define_random(Family family);
void define_layers(Family family);
void define_losses(Family family);

}  // namespace lockstep::reference
