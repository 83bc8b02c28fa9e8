#include "reference_engine/operators/copies.h"

#include <algorithm>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/lanes.h"
#include "reference_engine/operators/table.h"
#include "reference_engine/operators/view_layouts.h"

// Operators that move or overwrite elements without computing on them.
namespace lockstep::reference {
namespace {

Elements read_self(const Call& c, const Layout& /*result*/) { return c.self().read(); }
Layout like_self(const Call& c) { return preserved_layout(c.self().layout(), c.self().dtype()); }
Tensor zeros_like(Tensor tensor) { return op("zeros_like", {tensor}); }

void check_fill_value(const Call& c, std::size_t index) {
  if (c[index].is_scalar()) {
    fill_value(c, index);
  } else {
    require(c[index].tensor().dim() == 0, "{} only supports a 0-dimensional value tensor",
            c.op.schema.name);
  }
}

void define_overwrites(Family& f) {
  f.add("copy(Tensor self, Tensor src, bool non_blocking=False)")
      .exposed(kInternal)
      .ignores_self_data()
      .rule([](const Call& c) {
        require(is_expandable_to(c[1].tensor().sizes(), c.self().sizes()),
                "copy_: the source cannot be broadcast to the destination's shape");
        return like_self(c);
      })
      .kernel([](const Call& c, const Layout& result) {
        return read_broadcast(c[1].tensor(), result.sizes);
      })
      .derivative([](Backward& b) {
        if (b.needs(0)) b.set(0, zeros_like(b.grad()));
        if (b.needs(1)) b.set(1, to_device(b.grad(), b.device(1)));
      })
      .in_place();
  for (const char* schema :
       {"fill.Tensor(Tensor self, Tensor value)", "fill.Scalar(Tensor self, Scalar value)"}) {
    f.add(schema)
        .exposed(kFunction)
        .ignores_self_data()
        .check([](const Call& c) { check_fill_value(c, 1); })
        .rule(like_self)
        .kernel([](const Call& c, const Layout& result) {
          return Elements(result.numel(), fill_value(c, 1));
        })
        .derivative([](Backward& b) {
          if (b.needs(0)) b.set(0, zeros_like(b.grad()));
          if (b.needs(1)) b.set(1, op("sum", {b.grad()}));
        })
        .in_place(kFunction | kMethod);
  }
  f.add("zero(Tensor self)")
      .exposed(kInternal)
      .ignores_self_data()
      .rule(like_self)
      .kernel([](const Call&, const Layout& result) { return Elements(result.numel()); })
      .derivative([](Backward& b) { b.set(zeros_like(b.grad())); })
      .in_place(kFunction | kMethod);
  for (const char* schema : {"masked_fill.Tensor(Tensor self, Tensor mask, Tensor value)",
                             "masked_fill.Scalar(Tensor self, Tensor mask, Scalar value)"}) {
    f.add(schema)
        .rule([](const Call& c) {
          const Shape sizes = broadcast_sizes(c.self().sizes(), c[1].tensor().sizes());
          require(c[1].tensor().dtype() == DType::kBool, "masked_fill only supports boolean masks");
          check_fill_value(c, 2);
          return contiguous_layout(sizes, c.self().dtype());
        })
        .kernel([](const Call& c, const Layout& result) {
          Elements elements = read_broadcast(c.self(), result.sizes);
          const Elements mask = read_broadcast(c[1].tensor(), result.sizes);
          const Scalar value = fill_value(c, 2);
          for (std::size_t i = 0; i < mask.size(); ++i) {
            if (mask[i].truth()) elements[i] = value;
          }
          return elements;
        })
        .derivative([](Backward& b) {
          if (b.needs(0)) b.set(0, op("masked_fill.Scalar", {b.grad(), b.tensor(1), 0}));
          if (b.needs(2)) b.set(2, op("sum", {masked(b.tensor(1), b.grad())}));
        })
        .in_place();
  }
}

void define_triangles(Family& f) {
  for (const std::string name : {"tril", "triu"}) {
    f.add(name + "(Tensor self, int diagonal=0)")
        .rule([](const Call& c) {
          require(c.self().dim() >= 2, "{}: input tensor must have at least 2 dimensions",
                  c.op.name);
          return contiguous_layout(c.self().sizes(), c.self().dtype());
        })
        .kernel([](const Call& c, const Layout&) {
          const bool lower = c.op.functional->name == "tril";
          const std::int64_t columns = c.self().size(-1);
          Elements elements = c.self().read();
          for (std::int64_t i = 0; i < std::ssize(elements); ++i) {
            const std::int64_t above = (i % columns) - (i / columns % c.self().size(-2));
            if (lower ? above > c[1].integer() : above < c[1].integer()) elements[i] = 0;
          }
          return elements;
        })
        .derivative([](Backward& b) { b.set(op(b.node().op.functional->name, {b.grad(), b[1]})); })
        .in_place();
  }
}

/// Takes that same view of a gradient.
Tensor view_of_grad(const Backward& b) {
  const std::string& name = b.node().op.schema.name;
  if (name.starts_with("select")) return op("select.int", {b.grad(), b[2], b[3]});
  if (name.starts_with("slice")) return op("slice.Tensor", {b.grad(), b[2], b[3], b[4], b[5]});
  return op(name.substr(0, name.find('_')), {b.grad(), b[2], b[3], b[4]});
}

void add_view_backward(Family& f, const std::string& view, const std::string& parameters) {
  f.add(view + "_backward(Tensor grad_output, int[] input_sizes, " + parameters + ")")
      .exposed(view == "unfold" ? kInternal : unsigned{kHidden})
      .rule([](const Call& c) {
        if (c.self().sizes() != written_view(c, c[1].integers()).sizes) {
          refuse("{} with a gradient of the wrong shape", c.op.name);
        }
        return contiguous_layout(c[1].integers(), c.self().dtype());
      })
      .kernel([](const Call& c, const Layout& result) {
        const Layout view = written_view(c, result.sizes);
        const Elements grad = c.self().read();
        Elements elements(result.numel());
        auto part = grad.begin();
        for (const std::int64_t at : view.positions()) elements[at] = elements[at] + *part++;
        return elements;
      })
      .derivative([](Backward& b) { b.set(view_of_grad(b)); });
}

void add_view_scatter(Family& f, const std::string& view, const std::string& parameters) {
  f.add(view + "_scatter(Tensor self, Tensor src, " + parameters + ")")
      .rule([](const Call& c) {
        require(written_view(c, c.self().sizes()).sizes == c[1].tensor().sizes(),
                "expected src to have a size equal to the slice of self");
        return c.self().layout().is_expanded() ? like_self(c) : c.self().layout();
      })
      .kernel([](const Call& c, const Layout& result) {
        Elements elements = c.self().read();
        const Elements source = c[1].tensor().read();
        auto part = source.begin();
        for (const std::int64_t at : written_view(c, result.sizes).positions())
          elements[at] = *part++;
        return elements;
      })
      .derivative([](Backward& b) {
        if (b.needs(1)) b.set(1, view_of_grad(b));
        if (!b.needs(0)) return;
        Args args = b.node().args;
        args[0] = b.grad();
        args[1] = op("new_zeros", {b.grad(), b.sizes(1)});
        b.set(0, b.grad().runtime().call(b.node().op, std::move(args)).front());
      });
}

void define_view_inverses(Family& f) {
  add_view_backward(f, "select", "int dim, int index");
  add_view_backward(f, "slice", "int dim, int start, int end, int step");
  add_view_backward(f, "diagonal", "int offset, int dim1, int dim2");
  add_view_backward(f, "unfold", "int dim, int size, int step");
  add_view_scatter(f, "select", "int dim, int index");
  add_view_scatter(f, "slice", "int dim=0, int? start=None, int? end=None, int step=1");
  add_view_scatter(f, "diagonal", "int offset=0, int dim1=0, int dim2=1");

  f.add("as_strided_copy(Tensor self, int[] size, int[] stride, int? storage_offset=None)")
      .exposed(kFunction)
      .composite([](const Call& c) {
        return op("clone", {op("as_strided", {c[0], c[1], c[2], c[3]}), "contiguous_format"});
      });
}

}  // namespace

Scalar fill_value(const Call& call, std::size_t index) {
  if (call[index].is_scalar()) return call[index].scalar().checked_to(call.self().dtype());
  const Scalar value = call[index].tensor().read().front();
  return call.op.functional->schema.name == "fill" ? value : value.checked_to(call.self().dtype());
}

Layout written_view(const Call& call, const Shape& sizes) {
  const Layout whole = contiguous_layout(sizes, call.self().dtype());
  const std::string& name = call.op.schema.name;
  if (name.starts_with("select"))
    return selected_layout(whole, call[2].integer(), call[3].integer());
  if (name.starts_with("slice"))
    return sliced_layout(whole, call[2].integer(), call[3], call[4], call[5].integer());
  const auto layout_of = name.starts_with("unfold") ? unfolded_layout : diagonal_layout;
  return layout_of(whole, call[2].integer(), call[3].integer(), call[4].integer());
}

void define_copies(Family family) {
  family.add("clone(Tensor self, *, MemoryFormat? memory_format=None)")
      .rule(
          [](const Call& c) { return layout_in_format(c.self().layout(), c.self().dtype(), c[1]); })
      .kernel(read_self)
      .derivative([](Backward& b) { b.set(b.grad()); });
  family
      .add(
          "_to_copy(Tensor self, *, OPTIONS, bool non_blocking=False, "
          "MemoryFormat? memory_format=None)")
      .exposed(kHidden)
      .rule([](const Call& c) {
        return layout_in_format(c.self().layout(), c[1].dtype_or(c.self().dtype()), c[6]);
      })
      .kernel(read_self)
      .derivative(
          [](Backward& b) { b.set(to_dtype(to_device(b.grad(), b.device()), b.layout().dtype)); });
  // ATen returns a number. Here it is a 0-dim tensor, which the bindings unwrap.
  family.add("_local_scalar_dense(Tensor self)")
      .exposed(kHidden)
      .not_differentiable()
      .rule([](const Call& c) {
        if (c.self().numel() != 1) refuse("{} of other than one element", c.op.name);
        return contiguous_layout({}, c.self().dtype());
      })
      .kernel(read_self);
  define_overwrites(family);
  define_triangles(family);
  define_view_inverses(family);
}

}  // namespace lockstep::reference
