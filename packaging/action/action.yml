name: git szz
description: Checks the Fixes trailers of a pull request, and for each fix reports the commit that introduced the bug.

inputs:
  version:
    description: The release to install, such as 1.2.3. By default it is the version of this action.
    default: ""

runs:
  using: composite
  steps:
    # Every value reaches the script through the environment, and only commit ids come from the pull request.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/run"'
      env:
        SZZ_VERSION: ${{ inputs.version }}
        SZZ_REPOSITORY: ${{ github.action_repository || github.repository }}
        SZZ_BASE: ${{ github.event.pull_request.base.sha }}
        SZZ_HEAD: ${{ github.event.pull_request.head.sha }}
