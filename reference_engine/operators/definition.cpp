#include "reference_engine/operators/definition.h"

#include "reference_engine/operators/pointwise.h"

namespace lockstep::reference {

Definition& Definition::exposed(unsigned exposure) {
  op_.exposure = exposure;
  return *this;
}

Definition& Definition::check(Operator::Check check) {
  op_.check = check;
  return *this;
}

Definition& Definition::rule(Operator::Rule rule) {
  op_.rule = rule;
  return *this;
}

Definition& Definition::rule(Operator::MultiRule rule) {
  op_.multi_rule = rule;
  return *this;
}

Definition& Definition::kernel(Operator::Kernel kernel) {
  op_.kernel = kernel;
  return *this;
}

Definition& Definition::kernel(Operator::MultiKernel kernel) {
  op_.multi_kernel = kernel;
  return *this;
}

Definition& Definition::device_kernel(Operator::DeviceKernel kernel) {
  op_.device_kernel = kernel;
  return *this;
}

Definition& Definition::view(Operator::Rule rule) {
  op_.effect = Effect::kView;
  return this->rule(rule);
}

Definition& Definition::view(Operator::MultiRule rule) {
  op_.effect = Effect::kView;
  return this->rule(rule);
}

Definition& Definition::composite(Operator::Body body) {
  op_.effect = Effect::kComposite;
  op_.body = body;
  return *this;
}

Definition& Definition::composite(Operator::MultiBody body) {
  op_.effect = Effect::kComposite;
  op_.multi_body = body;
  return *this;
}

Definition& Definition::changes_metadata(Operator::Body body) {
  op_.effect = Effect::kInPlaceView;
  op_.body = body;
  return exposed(kMethod);
}

Definition& Definition::pointwise(const Pointwise& function) {
  op_.pointwise = function;
  return rule(pointwise_rule).kernel(pointwise_kernel);
}

Definition& Definition::derivative(Operator::Derivative derivative, Saves saves) {
  op_.derivative = derivative;
  op_.saves = saves;
  return *this;
}

Definition& Definition::not_differentiable() {
  op_.differentiable = false;
  return *this;
}

Definition& Definition::random() {
  op_.random = true;
  return *this;
}

Definition& Definition::checks_data() {
  op_.checks_data = true;
  return *this;
}

Definition& Definition::untracked() {
  op_.tracks_view = false;
  return *this;
}

Definition& Definition::ignores_self_data() {
  op_.ignores_self_data = true;
  return *this;
}

Definition& Definition::autocast(Autocast policy) {
  op_.autocast = policy;
  return *this;
}

Operator& Definition::derive(Effect effect) {
  Operator& form = table_.emplace_back(op_);
  form.effect = effect;
  form.autocast = Autocast::kNone;
  form.in_place = nullptr;
  form.out = nullptr;
  return form;
}

Definition& Definition::in_place(unsigned exposure, std::string_view name) {
  Operator& form = derive(op_.effect == Effect::kView ? Effect::kInPlaceView : Effect::kInPlace);
  form.schema.name += "_";
  if (!name.empty()) {
    const Schema renamed = Schema::parse(name);
    form.schema.name = renamed.name;
    form.schema.overload = renamed.overload;
  }
  form.name = form.schema.full_name();
  form.exposure = exposure;
  op_.in_place = &form;
  return *this;
}

Definition& Definition::out(OutDType dtype, std::string_view overload) {
  op_.out_dtype = dtype;
  Operator& form = derive(Effect::kOut);
  form.schema.overload = op_.schema.overload.empty() ? "out" : op_.schema.overload + "_out";
  if (!overload.empty()) form.schema.overload = overload;
  form.name = form.schema.full_name();
  form.exposure = kHidden;
  if (op_.pointwise && op_.pointwise->promotion == Promotion::kPredicate)
    form.differentiable = false;
  const std::vector<std::string>& results = op_.schema.results;
  for (const std::string& name : results.empty() ? std::vector<std::string>{"out"} : results) {
    form.schema.parameters.push_back({name, ParameterType::kTensor, false, true, std::nullopt});
  }
  op_.out = &form;
  return *this;
}

Definition Family::add(std::string_view schema) {
  constexpr std::string_view kPlaceholder = "OPTIONS";
  std::string text(schema);
  if (const std::size_t at = text.find(kPlaceholder); at != std::string::npos) {
    text.replace(at, kPlaceholder.size(), kFactoryOptions);
  }
  Operator& op = table_.emplace_back();
  op.schema = Schema::parse(text);
  op.name = op.schema.full_name();
  op.family = name_;
  op.functional = &op;
  return {table_, op};
}

void Family::alias(std::string_view name, std::string_view original) {
  const std::string in_place = std::string(original) + "_";
  const std::size_t count = table_.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Operator& target = table_[i];
    const bool is_in_place = target.schema.name == in_place;
    if (target.effect == Effect::kOut || (target.schema.name != original && !is_in_place)) continue;
    Operator& op = table_.emplace_back();
    op.schema = target.schema;
    op.schema.name = std::string(name) + (is_in_place ? "_" : "");
    op.name = op.schema.full_name();
    op.family = name_;
    op.exposure = target.exposure;
    op.functional = &target;
    Definition(table_, op).composite([](const Call& call) {
      return call.runtime.call(*call.op.functional, call.args);
    });
  }
}

}  // namespace lockstep::reference
