"""lockstep_add_cases, in a project of someone else's."""

import re


def test_each_case_and_target_is_a_test(project):
    project.case("good", "x = N", "matrix: {N: [1, '[2]']}")
    project.case("bad", "x = 1", "name: 'bad; ${name} ]=]'\nexpect: [x == 2]")
    project.case("skipped", "x = 1", "needs: [cuda]")
    project.write(
        "CMakeLists.txt",
        f"""
        cmake_minimum_required(VERSION 3.25)
        project(Theirs NONE)
        enable_testing()
        add_executable(Lockstep::lockstep IMPORTED)
        set_target_properties(Lockstep::lockstep PROPERTIES IMPORTED_LOCATION "{project.program}")
        include("{project.root}/cmake/LockstepCases.cmake")
        lockstep_add_cases(alone CASES cases TARGETS torch SELECT --filter good)
        lockstep_add_cases(batch CASES cases TARGETS torch BATCH)
        lockstep_add_cases(idle CASES cases/good.yaml TARGETS compiled)
        lockstep_add_cases(lax CASES cases TARGETS compiled MAY_FALL_BACK)
        """,
    )
    assert project.run("-S", ".", "-B", "build", program="cmake").returncode == 0
    output = project.run("--test-dir", "build", program="ctest").stdout
    assert dict(re.findall(r"Test +#\d+: (.+?) \.+[ *]+(\w+)", output)) == {
        "alone/readable": "Passed",
        "alone/torch/good[N=1]": "Passed",
        "alone/torch/good[N=[2]]": "Passed",
        "batch/readable": "Passed",
        "batch/torch": "Passed",
        "batch/torch/bad; ${name} ]=]": "Failed",
        "batch/torch/good[N=1]": "Passed",
        "batch/torch/good[N=[2]]": "Passed",
        "batch/torch/skipped": "Skipped",
        "idle/readable": "Passed",
        "idle/compiled/good[N=1]": "Skipped",
        "idle/compiled/good[N=[2]]": "Skipped",
        "lax/readable": "Passed",
        "lax/compiled/bad; ${name} ]=]": "Failed",
        "lax/compiled/good[N=1]": "Passed",
        "lax/compiled/good[N=[2]]": "Passed",
        "lax/compiled/skipped": "Skipped",
    }
