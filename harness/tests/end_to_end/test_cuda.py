"""`--device cuda` and its emulation on Lockstep's own engines, on a machine without a GPU."""

import pytest

ADDS = "out = torch.compile(lambda x: x * 2 + 1)(torch.ones(2, device=DEVICE))"


@pytest.fixture(autouse=True)
def one_case_and_no_gpu(project):
    project.environment["CUDA_VISIBLE_DEVICES"] = ""
    project.case("adds", ADDS)


@pytest.mark.parametrize("target", ["compiled", "reference"])
def test_cuda_without_a_gpu_is_status_3_with_the_reason(project, target):
    run = project.run(
        "run", "cases", "--device", "cuda", "--target", target, "--against", "reference"
    )
    assert (run.returncode, "conforms" in run.stdout) == (3, False)
    assert "libcuda.so.1" in run.stderr or "cuInit gave" in run.stderr


def test_emulated_results_say_so(project):
    run = project.run("run", "cases", "--device", "emulated-cuda", "--json", "results.json")
    assert run.returncode == 0
    assert "on cuda (emulated): 1 conforms" in run.stdout
    assert '"emulated"' in (project.folder / "results.json").read_text()
    assert not list((project.folder / "tmp").iterdir())


def test_emulation_without_a_compiler_is_status_3(project):
    project.environment["CXX"] = "no such; compiler"
    run = project.run("doctor", "--target", "compiled", "--device", "emulated-cuda")
    assert run.returncode == 3
    assert "cannot start `no such; compiler`" in run.stdout


def test_pytorch_has_no_emulated_device(project):
    run = project.run("doctor", "--target", "torch", "--device", "emulated-cuda")
    assert run.returncode == 3
    assert "only `reference` and `compiled`" in run.stdout
