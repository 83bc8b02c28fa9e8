# For your own repository: copy this to .github/workflows/lockstep.yml and set the variables
# LOCKSTEP_REPOSITORY (owner/name) and LOCKSTEP_REF (a commit). Your cases are in cases/.
name: Lockstep
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install torch==2.13.0 numpy

      - id: package
        uses: actions/cache@v4
        with:
          path: .lockstep/build/*.deb
          key: lockstep-deb-${{ vars.LOCKSTEP_REF }}
      - if: steps.package.outputs.cache-hit != 'true'
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.LOCKSTEP_REPOSITORY }}
          ref: ${{ vars.LOCKSTEP_REF }}
          path: .lockstep
      - if: steps.package.outputs.cache-hit != 'true'
        run: .lockstep/ci/package
      - run: sudo apt-get install -y ./.lockstep/build/lockstep_*.deb

      - name: Run the cases
        run: >-
          lockstep run cases/ /usr/share/lockstep/cases --target torch:aot_eager --python python
          --json out/results.json --junit out/results.xml --html out/report

      # Each push to main leaves its results in the cache, for later runs to compare with.
      - if: ${{ !cancelled() }}
        uses: actions/cache/restore@v4
        with:
          path: main.json
          key: lockstep-results-${{ github.sha }}
          restore-keys: lockstep-results-
      - name: Compare with main
        if: ${{ !cancelled() && hashFiles('main.json') != '' }}
        run: lockstep compare main.json out/results.json --markdown "$GITHUB_STEP_SUMMARY"
        continue-on-error: true  # known failures decide whether the job passes
      - if: github.event_name == 'push'
        run: cp out/results.json main.json
      - if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: main.json
          key: lockstep-results-${{ github.sha }}

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: lockstep-report
          path: out/
