name: boardjudge
description: Fails a pull request that makes a chess board validator slower or more wrong.

inputs:
  entry:
    description: The validator's source file or folder in the repository.
    required: true
  base:
    description: The revision to compare with. The default is the pull request's base, or the commit before a push.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  arguments:
    description: Further flags for `boardjudge compare`, quoted as in a shell.
    default: ""
  archive:
    description: The URL or path of a release's archive. Without one, boardjudge is built and cached.
    default: ""
  sha256:
    description: The archive's checksum, from SHA256SUMS. A URL needs it.
    default: ""

outputs:
  report:
    description: The folder that holds compare.html, compare.md, compare.csv and compare.json.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" prepare'
    - if: inputs.archive != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" unpack'
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.sha256 }}
    - id: cache
      if: inputs.archive == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.prepare.outputs.root }}
        key: ${{ steps.prepare.outputs.key }}
    - if: inputs.archive == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" install'
    # The build is saved before the gate runs, so that a failed gate does not lose it.
    - if: inputs.archive == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.prepare.outputs.root }}
        key: ${{ steps.prepare.outputs.key }}
    - id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" gate'
      env:
        ENTRY: ${{ inputs.entry }}
        BASE: ${{ inputs.base }}
        ARGUMENTS: ${{ inputs.arguments }}
