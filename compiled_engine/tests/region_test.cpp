#include "compiled_engine/region.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "compiled_engine/graph/graph.h"
#include "reference_engine/autograd/engine.h"
#include "reference_engine/autograd/history.h"
#include "reference_engine/operators/functions.h"
#include "reference_engine/operators/table.h"

namespace lockstep::compiled {
namespace {

using reference::DType;
using reference::op;
using reference::Shape;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Function = std::function<Tensors(const Tensors&)>;

class RegionTest : public testing::Test {
 protected:
  Tensor tensor(std::vector<double> values, bool requires_grad = false,
                DType dtype = DType::kFloat32) {
    const Tensor made =
        runtime_.from_elements({std::ssize(values)}, dtype, {values.begin(), values.end()});
    made->leaf_requires_grad = requires_grad;
    return made;
  }

  static std::vector<double> values(Tensor tensor) {
    std::vector<double> result;
    for (const reference::Scalar element : tensor.read()) result.push_back(element.real());
    return result;
  }

  void trace(const Function& function, Tensors inputs) {
    const auto tracer = RegionTracer::start(runtime_, {.keep_stages = true});
    for (Tensor& input : inputs) input = runtime_.tracer->stand_in(input);
    for (const Tensor output : function(inputs)) tracer->add_output(output);
    region_ = tracer->finish();
  }

  Tensors run(const Function& function, const Tensors& inputs) {
    trace(function, inputs);
    EXPECT_TRUE(region_->accepts(inputs));
    return region_->run(inputs, nullptr).value();
  }

  std::string stage(const std::string& name) const {
    for (const Stage& each : region_->stages()) {
      if (each.name == name) return each.text;
    }
    ADD_FAILURE() << "no stage " << name;
    return {};
  }

  static void backward_from(Tensor output) {
    reference::backward({{op("sum", {output})}, {Tensor()}});
  }

  reference::Runtime runtime_;
  std::unique_ptr<CompiledRegion> region_;
};

TEST_F(RegionTest, TracingChangesNothing) {
  const Tensor x = tensor({1, 2});
  trace(
      [](const Tensors& in) {
        return Tensors{op("unsqueeze_", {op("add_.Tensor", {in[0], 5}), 0})};
      },
      {x});
  EXPECT_THAT(values(x), ElementsAre(1, 2));
  EXPECT_EQ(x.dim(), 1);
  EXPECT_EQ(*x->version, 0);
}

TEST_F(RegionTest, PointwiseChainAndSumBecomeOneLoop) {
  const Tensors out =
      run([](const Tensors& in) { return Tensors{op("sum", {op("relu", {in[0] * 2 - 3})})}; },
          {tensor({1, 2, 4})});
  EXPECT_THAT(values(out[0]), ElementsAre(6));
  EXPECT_EQ(stage("fused"),
            "graph(%0):\n"
            "  %4:float32[] = loop {\n"
            "    %1:float32[3] = mul.Tensor(%0:float32[3], 2)\n"
            "    %2:float32[3] = sub.Tensor(%1:float32[3], 3)\n"
            "    %3:float32[3] = relu(%2:float32[3])\n"
            "    %4:float32[] = sum(%3:float32[3])\n"
            "  }\n"
            "  return (%4)\n");
}

TEST_F(RegionTest, WriteToOneInputReachesAnOverlappingOne) {
  const Tensor line = tensor({0, 1, 2, 3});
  const Tensors out =
      run([](const Tensors& in) { return Tensors{op("add_.Tensor", {in[0], 5}) * in[1]}; },
          {op("narrow", {line, 0, 0, 3}), op("narrow", {line, 0, 1, 3})});
  EXPECT_THAT(values(out[0]), ElementsAre(30, 42, 21));
  EXPECT_THAT(values(line), ElementsAre(5, 6, 7, 3));
  EXPECT_EQ(*line->version, 1);
  EXPECT_THAT(stage("traced"), HasSubstr("add_"));
  EXPECT_THAT(stage("functionalized"), Not(HasSubstr("add_")));
}

TEST_F(RegionTest, GuardsSeeLayoutAliasingAndAutogradState) {
  const Tensor x = tensor({1, 2});
  trace([](const Tensors& in) { return Tensors{in[0] + in[1]}; }, {x, tensor({3, 4})});
  EXPECT_TRUE(region_->accepts({tensor({5, 6}), tensor({7, 8})}));
  EXPECT_FALSE(region_->accepts({x, x}));
  EXPECT_FALSE(region_->accepts({x, op("detach", {x})}));
  EXPECT_FALSE(region_->accepts({x, tensor({1, 2}, true)}));
  EXPECT_FALSE(region_->accepts({x, tensor({1, 2}, false, DType::kInt32)}));
}

TEST_F(RegionTest, MergedResultsStillGetTheirOwnMemory) {
  const Tensor x = tensor({1, 2});
  const Tensors out =
      run([](const Tensors& in) { return Tensors{in[0] * 3, in[0] * 3, in[0] * 1}; }, {x});
  EXPECT_THAT(stage("simplified"), HasSubstr("return (%1, %1, %0)"));
  EXPECT_EQ(std::set({out[0]->storage, out[1]->storage, out[2]->storage, x->storage}).size(), 4);
  EXPECT_THAT(values(out[1]), ElementsAre(3, 6));
}

TEST_F(RegionTest, OutputViewHasItsRealBase) {
  const Tensor x = tensor({1, 2, 3});
  const Tensors out =
      run([](const Tensors& in) { return Tensors{op("select.int", {in[0], 0, 2})}; }, {x});
  EXPECT_EQ(out[0]->view.base, x);
  EXPECT_EQ(out[0]->version, x->version);
  EXPECT_THAT(values(out[0]), ElementsAre(3));
}

TEST_F(RegionTest, ErrorInTheDataUndoesEverything) {
  const Tensors inputs{tensor({1, 2}), tensor({9}, false, DType::kInt64)};
  trace(
      [](const Tensors& in) {
        op("index_select", {op("uniform_", {in[0]}), 0, in[1]});
        return Tensors{};
      },
      inputs);
  EXPECT_FALSE(region_->run(inputs, nullptr).has_value());
  EXPECT_THAT(values(inputs[0]), ElementsAre(1, 2));
  EXPECT_EQ(runtime_.generator.uniform(DType::kFloat32),
            reference::Generator(0).uniform(DType::kFloat32));
}

TEST_F(RegionTest, BackwardIsCompiledAheadOfTime) {
  const Tensor x = tensor({1, 2}, true);
  const Tensors out = run([](const Tensors& in) { return Tensors{square(in[0] + 1) * 3}; }, {x});
  EXPECT_THAT(stage("backward 1, fused"), HasSubstr("loop {"));
  EXPECT_EQ(grad_fn(out[0])->name(), "CompiledBackward");
  backward_from(out[0]);
  EXPECT_THAT(values(x->grad), ElementsAre(12, 18));
  EXPECT_THROW(backward_from(out[0]), reference::TensorError);
}

TEST_F(RegionTest, BackwardIsCutAtEveryOutput) {
  const Tensors inputs{tensor({1}, true), tensor({1}, true)};
  const Tensors out = run(
      [](const Tensors& in) {
        const Tensor middle = in[0] * 2;
        return Tensors{middle, middle * 5, in[1] * 7};
      },
      inputs);
  retain_grad(out[0]);
  backward_from(out[1]);
  EXPECT_THAT(values(out[0]->grad), ElementsAre(5));
  EXPECT_THAT(values(inputs[0]->grad), ElementsAre(10));
  EXPECT_FALSE(inputs[1]->grad);
}

TEST_F(RegionTest, SecondDerivativeGoesThroughSavedIntermediates) {
  const Tensor x = tensor({2}, true);
  const Tensors out = run([](const Tensors& in) { return Tensors{square(square(in[0]))}; }, {x});
  const Tensors first = reference::gradients({out, {Tensor()}, {x}, true, true});
  backward_from(first[0]);
  EXPECT_THAT(values(first[0]), ElementsAre(32));
  EXPECT_THAT(values(x->grad), ElementsAre(48));
}

TEST_F(RegionTest, WriteToASavedInputIsNoticed) {
  const Tensors inputs{tensor({1}, true), tensor({3})};
  const Tensors out = run([](const Tensors& in) { return Tensors{in[0] * in[1] + 1}; }, inputs);
  op("zero_", {inputs[1]});
  EXPECT_THROW(backward_from(out[0]), reference::TensorError);
}

TEST_F(RegionTest, VerifierRejectsBrokenGraphs) {
  const Layout pair = reference::contiguous_layout({2}, DType::kFloat32);
  const Instruction constant{.kind = Instruction::Kind::kConstant, .outputs = {{0, pair}}};
  const auto check = [&](const Graph& graph) { verify(runtime_, graph, true, "a test"); };
  EXPECT_NO_THROW(check({{8}, {Device::kCpu}, {}, {constant}, {0}}));
  EXPECT_THROW(check({{4}, {Device::kCpu}, {}, {constant}, {0}}), CompilerError);
  EXPECT_THROW(check({{8}, {Device::kCpu}, {}, {constant, constant}, {0}}), CompilerError);
  EXPECT_THROW(check({{8}, {Device::kCpu}, {}, {}, {0}}), CompilerError);
}

TEST_F(RegionTest, VerifierAllowsAMutationOnlyBeforeFunctionalization) {
  const Ref pair{0, reference::contiguous_layout({2}, DType::kFloat32)};
  const Instruction write{.op = &reference::operator_named("neg_"),
                          .args = {tensor({1, 2})},
                          .inputs = {pair},
                          .outputs = {pair}};
  const Graph graph{{8}, {Device::kCpu}, {0}, {write}, {0}};
  EXPECT_NO_THROW(verify(runtime_, graph, false, "a test"));
  EXPECT_THAT([&] { verify(runtime_, graph, true, "a test"); },
              testing::ThrowsMessage<CompilerError>(HasSubstr("a mutation or a view remains")));
}

TEST(FaultsTest, EachHasAUniqueNameAndALink) {
  std::set<Fault> seen;
  for (const FaultInfo& info : all_faults()) {
    EXPECT_EQ(fault_named(info.name), info.fault);
    EXPECT_TRUE(seen.insert(info.fault).second) << info.name;
    EXPECT_TRUE(info.link.starts_with("https://")) << info.name;
  }
  EXPECT_FALSE(fault_named("none"));
}

}  // namespace
}  // namespace lockstep::compiled
