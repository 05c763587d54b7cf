name: faultrank report
description: Report which classes are most likely to need a bug fix, or review a pull request.
branding:
  icon: bar-chart-2
  color: orange

inputs:
  command:
    description: Either report, or review for a comment on the pull request.
    default: report
  token:
    description: For review's comment. It needs to write to pull requests.
    default: ${{ github.token }}
  path:
    description: The folder to report on. Check it out with fetch-depth 0.
    default: .
  since:
    description: A revision, a day, or a time such as "1 day". By default, the last release.
    default: ""
  backtest:
    description: Set to true to add how well the ranking foretold past fixes.
    default: "false"
  artifact:
    description: The name of the artifact, and of the cache. Give each use in a workflow its own.
    default: faultrank-report

outputs:
  folder:
    description: The folder with report.html, report.md, report.json and report.sarif.
    value: ${{ steps.report.outputs.folder }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install faultrank
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        VENV: ${{ runner.temp }}/faultrank-venv
      run: |
        # The job's environment is left as it was, so this Python must be shown its own library.
        LD_LIBRARY_PATH=$(dirname "$PYTHON")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        export LD_LIBRARY_PATH
        "$PYTHON" -m venv "$VENV"
        scripts=$VENV/bin
        [ -d "$scripts" ] || scripts=$VENV/Scripts
        "$scripts/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' \
          "$LD_LIBRARY_PATH" "$scripts/faultrank" > "$VENV/faultrank"
        chmod +x "$VENV/faultrank"
        echo "command=$VENV/faultrank" >> "$GITHUB_OUTPUT"

    # A cache cannot be overwritten, so each run saves a new one and starts from the latest.
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/faultrank-cache
        key: ${{ inputs.artifact }}-${{ runner.os }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.artifact }}-${{ runner.os }}-

    - id: review
      name: Review the pull request
      if: inputs.command == 'review'
      shell: bash
      env:
        FAULTRANK: ${{ steps.install.outputs.command }}
        FAULTRANK_CACHE_DIR: ${{ runner.temp }}/faultrank-cache
        GITHUB_TOKEN: ${{ inputs.token }}
        REVIEW_PATH: ${{ inputs.path }}
        REVIEW_TIP: ${{ github.event.pull_request.head.sha }}
      run: |
        # The checkout is a trial merge, whose line numbers are not those of the pull request.
        "$FAULTRANK" review --comment "--to-ref=${REVIEW_TIP:-HEAD}" -- "$REVIEW_PATH" 2>&1 |
          sed 's/^/| /; s/##\[/## [/g' || echo "::warning::faultrank could not review this: see the log."

    - id: report
      name: Make the report
      if: inputs.command != 'review'
      shell: bash
      env:
        FAULTRANK: ${{ steps.install.outputs.command }}
        FAULTRANK_CACHE_DIR: ${{ runner.temp }}/faultrank-cache
        REPORT_PATH: ${{ inputs.path }}
        REPORT_SINCE: ${{ inputs.since }}
        REPORT_BACKTEST: ${{ inputs.backtest }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/faultrank-report.XXXXXX")
        options=()
        for extension in html md json sarif; do options+=(-o "$folder/report.$extension"); done
        if [ -n "$REPORT_SINCE" ]; then options+=("--since=$REPORT_SINCE"); fi
        if [ "$REPORT_BACKTEST" = true ]; then options+=(--backtest); fi
        # Warnings begin with a file's name, which must not be read as a workflow command.
        "$FAULTRANK" report "${options[@]}" -- "$REPORT_PATH" 2>&1 | sed 's/^/| /; s/##\[/## [/g'
        cat "$folder/report.md" >> "$GITHUB_STEP_SUMMARY"
        echo "folder=$folder" >> "$GITHUB_OUTPUT"

    - uses: actions/upload-artifact@v6
      if: inputs.command != 'review'
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.report.outputs.folder }}
        if-no-files-found: error
