<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="lockstep">
  <testsuite name="torch:mine:subtracts 2.13.0" tests="4" failures="1" errors="0" skipped="2" time="3.176">
    <testcase classname="torch:mine:subtracts 2.13.0" name="adds" file="cases/adds.yaml" time="1.308"><failure type="silent: value" message="y is [2.0, 2.0] in eager but [0.0, 0.0] when compiled; 2 of 2 elements differ, the first at [0]">cases/adds.yaml:5: y is [2.0, 2.0] in eager but [0.0, 0.0] when compiled; 2 of 2 elements differ, the first at [0]
  statement: y = torch.compile(lambda t: t + 1)(torch.ones(2))
  baseline: [2.0, 2.0]
  target: [0.0, 0.0]

Replay: lockstep run cases/adds.yaml --target torch:mine:subtracts --python python3</failure></testcase>
    <testcase classname="torch:mine:subtracts 2.13.0" name="appends" file="cases/appends.yaml" time="1.452"><skipped type="silent: value" message="known failure: out is [3.0, 3.0] in eager but [-1.0, -1.0] when compiled; 2 of 2 elements differ, the first at [0]">cases/appends.yaml:8: out is [3.0, 3.0] in eager but [-1.0, -1.0] when compiled; 2 of 2 elements differ, the first at [0]
  statement: out = step(torch.ones(2))
  baseline: [3.0, 3.0]
  target: [-1.0, -1.0]

Replay: lockstep run cases/appends.yaml --target torch:mine:subtracts --python python3</skipped></testcase>
    <testcase classname="torch:mine:subtracts 2.13.0" name="rounds" file="cases/rounds.yaml" time="0.416"></testcase>
    <testcase classname="torch:mine:subtracts 2.13.0" name="skips" file="cases/skips.yaml" time="0.000"><skipped type="skipped" message="needs cuda, which torch:mine:subtracts on cpu does not have"></skipped></testcase>
  </testsuite>
</testsuites>
