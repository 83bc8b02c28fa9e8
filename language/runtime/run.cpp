#include "language/runtime/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/objects/errors.h"
#include "language/objects/types.h"

namespace lockstep::language {

Run::Run(const Library& library, Budget budget) : library_(&library), budget_(budget) {
  objects_.reserve(512);
  globals_ = &dict();
  module_state_ = &dict();
  heap().store(*globals_, str("__name__"), str("__main__"));
}

Run::~Run() = default;

void Run::adopt(std::unique_ptr<Object> object, std::size_t bytes) {
  charge_bytes(static_cast<std::int64_t>(bytes));
  Object& adopted = *object;
  objects_.push_back(std::move(object));
  adopted.serial_ = object_count();
  if (adopted.layout() == Layout::kClass || adopted.type().traits.instances_have_dict) {
    adopted.attributes_ = &dict();
  }
}

Str& Run::str(std::string text) {
  charge_bytes(std::ssize(text));
  return make<Str>(std::move(text));
}

Tuple& Run::tuple(Values items) {
  charge_items(items.size());
  return make<Tuple>(types().tuple, std::move(items));
}

List& Run::list(Values items) {
  charge_items(items.size());
  return make<List>(types().list, std::move(items));
}

Dict& Run::dict() { return make<Dict>(types().dict); }

Record& Run::record(Class& type, Values fields) {
  charge_items(fields.size());
  return make<Record>(type, std::move(fields));
}

Object& Run::instance(Class& type) { return make<Object>(type, Layout::kPlain); }

void Run::charge_bytes(std::int64_t bytes) {
  if (bytes > budget_.bytes - bytes_) {
    unsupported(fmt::format("more than the budget of {} bytes of objects", budget_.bytes));
  }
  bytes_ += bytes;
}

void Run::charge_items(std::size_t count) {
  const auto items = static_cast<std::int64_t>(std::min<std::size_t>(count, INT32_MAX));
  charge_bytes(items * static_cast<std::int64_t>(sizeof(Value)));
  charge_steps(items / 4);
}

void Run::refuse_steps() const {
  unsupported(fmt::format("more than the budget of {} steps", budget_.steps));
}

Run::Nested::Nested(Run& run) : run_(&run) {
  if (run.depth_ >= run.budget_.depth) {
    unsupported(fmt::format("recursion deeper than the budget of {} calls", run.budget_.depth));
  }
  ++run.depth_;
}

}  // namespace lockstep::language
